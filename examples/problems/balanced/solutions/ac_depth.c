int balanced(const char *text) {
    int depth = 0;
    for (; *text && depth >= 0; text++) depth += *text == '(' ? 1 : -1;
    return depth == 0;
}
