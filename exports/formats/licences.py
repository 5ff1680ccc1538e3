"""A release's licence, in the terms of the Hugging Face Hub and of Croissant."""

import re

from exports.formats.about import Data
from exports.formats.census import NOT_STATED

_SAME_ON_THE_HUB = (
    *(f"CC-BY{terms}-4.0" for terms in ("", "-SA", "-NC", "-ND", "-NC-SA", "-NC-ND")),
    *("CC-BY-3.0", "CC-BY-SA-3.0", "CC0-1.0", "MIT", "Apache-2.0", "CDLA-Permissive-2.0", "CDLA-Sharing-1.0"),
)
# By the Hub's code.
SPDX_IDS = {
    **{name.lower(): name for name in _SAME_ON_THE_HUB},
    "odc-by": "ODC-By-1.0",
    "odbl": "ODbL-1.0",
    "pddl": "PDDL-1.0",
}


def licence_code(licence: str) -> str:
    """The Hub refuses a card whose licence is not on its list, so anything else is declared as "other"."""
    code = "-".join(licence.lower().split())
    return code if code in SPDX_IDS else "other" if licence else "unknown"


def croissant_licence(licence: str) -> str | Data:
    """Croissant takes an address or a CreativeWork, and not a bare name."""
    if spdx_id := SPDX_IDS.get(licence_code(licence)):
        return f"https://spdx.org/licenses/{spdx_id}.html"
    if re.fullmatch(r"https?://\S+", licence):
        return licence
    return {"@type": "sc:CreativeWork", "name": licence or NOT_STATED}
