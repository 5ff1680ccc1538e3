import re

from django.template import Origin
from django.template.loaders import filesystem

INDENT = re.compile(r"\n +")


class Loader(filesystem.Loader):
    """Indentation is for whoever reads a template. Even compressed, it adds a quarter to a page of tables."""

    def get_contents(self, origin: Origin) -> str:
        source = super().get_contents(origin)
        return INDENT.sub("\n ", source) if origin.name.endswith(".html") else source
