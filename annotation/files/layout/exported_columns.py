"""What an update must know of an edited export, beyond its records."""

from collections.abc import Mapping

from annotation.core.cells import EXTRA_PREFIX, TAG_PREFIX
from annotation.core.records import nfc
from annotation.files.layout.details import listed_tags
from annotation.files.layout.roles import KEY_ROLES, TAG, Layout
from annotation.files.tables import Line


class ExportedColumns:
    """`names` are its columns: a cell that was emptied clears its field, but a deleted column does not."""

    def __init__(self, layout: Layout, extra: Mapping[int, str]) -> None:
        names = ["answer" if role in KEY_ROLES else role.replace(TAG, TAG_PREFIX) for role in layout.roles]
        self.names = frozenset([*names, *(EXTRA_PREFIX + header for header in extra.values())])
        self._listed = layout.columns("tags")
        self._own = {name: column for column, name in enumerate(names) if name.startswith(TAG_PREFIX)}

    def rivals(self, line: Line) -> dict[str, tuple[str, str]]:
        """The tags whose own column differs from the column that lists them all."""
        if not (self._listed and self._own):
            return {}
        listed = listed_tags(line.cells[self._listed[0]] or "{}")
        pairs = {
            name: (nfc(line.cells[column]), listed.get(name.removeprefix(TAG_PREFIX), ""))
            for name, column in self._own.items()
        }
        return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}
