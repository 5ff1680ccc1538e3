"""Taking secrets out of text that is about to be logged."""

import os
import re
from urllib.parse import unquote

HIDDEN = "[hidden]"
# Anything shorter would damage ordinary words. The patterns still catch it in a URL or beside its name.
SHORTEST_SECRET = 8
_NAME = r"(?:password|secret|token|(?:api|access|session)[_-]?key|sessionid|signature|credential|otp)"
_IS = r"""(?:=|['"]\s*[:,]\s*|: (?=\S+$|\S+\n))"""
_QUOTED = r"""b?"(?:[^"\\\n]|\\.)*"|b?'(?:[^'\\\n]|\\.)*'"""
_URL_PASSWORD = r"(://[^\s/:]{0,200}:)(\S{1,500})(?=@)"
# The first group of each is kept, and the rest of its match is hidden.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        _URL_PASSWORD,
        r"(?i)(/welcome(?:/|%2F)|%2Fwelcome%2F)[\w-]+",
        rf"""(?i)((?:authorization|cookie)['"]?\s*[:=,]\s*)(?:{_QUOTED}|[^\n]+)""",
        r"(\b(?:Bearer|Token|Basic) )[\w.~+/=-]{16,}",
        rf"""(?i)({_NAME}\w{{0,20}}{_IS})(?:\[[^\]\n]*\]|{_QUOTED}|[^\s&]+)""",
        # PostgreSQL quotes the values that broke a constraint.
        r"(Failing row contains |Key \([^\n=]*\)=)\([^\n]*\)",
        r"()\b(?:sk-|hf_|AIza|AKIA)[\w*.-]{16,}",
        # Our API tokens.
        r"()\b[0-9a-f]{40}\b",
        r"()\b(?:pbkdf2_sha\d+|argon2|scrypt)\$[\w$+/=,]+",
    )
]
# Our links and secret key. Hashes have no capitals, and names are not so long and mixed.
_LONG = re.compile(r"[A-Za-z0-9_-]{40,}")


def redact(text: str) -> str:
    for secret in _known_secrets():
        text = text.replace(secret, HIDDEN)
    for pattern in _PATTERNS:
        text = pattern.sub(rf"\1{HIDDEN}", text)
    return _LONG.sub(lambda run: HIDDEN if _looks_random(run[0]) else run[0], text)


def _looks_random(run: str) -> bool:
    return sum(map(str.isupper, run)) >= 4 and sum(map(str.islower, run)) >= 4


def _known_secrets() -> list[str]:
    """The operator's, longest first, since one may hold another."""
    found = set()
    for name, value in os.environ.items():
        if re.search("KEY|TOKEN|SECRET|PASSWORD", name.upper()):
            found.add(value.strip())
        elif in_url := re.search(_URL_PASSWORD, value):
            found |= {in_url[2], unquote(in_url[2])}
    return sorted((secret for secret in found if len(secret) >= SHORTEST_SECRET), key=len, reverse=True)
