def balanced(text: str) -> bool:
    while "()" in text:
        text = text.replace("()", "")
    return not text
