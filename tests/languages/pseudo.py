"""A language in which every Latin letter of a message is a Georgian one, so that English stands out."""

import functools
import re
from io import BytesIO

from babel.messages import Catalog
from babel.messages.pofile import write_po

from nrityam.localisation import extracting

TAG = "ka"
KEPT_OR_LETTER = re.compile(r"(%(?:\(\w+\))?(?:\.\d)?[sdf]|</?\w+>)|[A-Za-z]")
template = functools.cache(extracting.template)


def pseudo(english):
    return KEPT_OR_LETTER.sub(
        lambda found: found[1] or chr(ord("ა") + ord(found[0].lower()) - ord("a")), english
    )


@functools.cache
def catalogue():
    written = Catalog(TAG, fuzzy=False)
    for message in template():
        if message.id:
            said = (pseudo(message.id[1]),) * 2 if message.pluralizable else pseudo(message.id)
            written.add(message.id, said, context=message.context)
    write_po(file := BytesIO(), written, width=0)
    return file.getvalue()
