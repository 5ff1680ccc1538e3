import re


def unwrapped(html):
    """A page on one line, so that a test does not depend on where the formatter breaks a template's lines."""
    line = re.sub(r"[ \n]+", " ", html).replace(" >", ">")
    return re.sub(r"(<\w[^>]*>) ", r"\1", line).replace(" </", "</")
