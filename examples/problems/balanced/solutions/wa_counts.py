def balanced(text: str) -> bool:
    return text.count("(") == text.count(")")
