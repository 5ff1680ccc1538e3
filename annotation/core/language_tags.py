"""Language tags, such as pt-BR, and locale codes, which put a country before the tag: IN-hi."""

import re
from functools import lru_cache

LANGUAGE_TAG = re.compile("[a-z]{2,3}(?:-[A-Za-z0-9]{2,8})*")
# Only its capitals tell the locale IN-hi from the tag hi-IN.
LOCALE_CODE = re.compile(f"([A-Z]{{2}})-({LANGUAGE_TAG.pattern})")


@lru_cache(maxsize=256)
def base_language(tag: str) -> str:
    """The tag without its script and region."""
    return tag.replace("_", "-").partition("-")[0].strip().lower()


def normal_tag(written: str) -> str:
    """pt-BR for PT_BR. Empty for what is no tag."""
    base, dash, rest = written.replace("_", "-").partition("-")
    tag = base.lower() + dash + rest
    return tag if LANGUAGE_TAG.fullmatch(tag) else ""
