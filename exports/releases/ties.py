"""What questions have in common. A tie is the hash of one such thing, and a shared tie means one split."""

from collections.abc import Container, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from django.db.models.functions import Coalesce

from annotation.checks import fold
from annotation.models import Project, Rendition, Revision, Source
from annotation.models.chunks import in_chunks
from annotation.models.lookups import unindexed
from exports.releases.arranging import Ties, lot


class Links(NamedTuple):
    """A revision's ties."""

    # Its id and its wording, by which it is known again if it is imported under another id. A translation
    # has its original's too.
    question: Ties
    # Its passage and, for the other versions of that, its source.
    passage: Ties
    # Its picture, or a source without a passage. These give no key away.
    setting: Ties

    @property
    def ties(self) -> Ties:
        return self.question + self.passage + self.setting

    def telling(self, *, with_passage: bool = True) -> Ties:
        """Those that give its key away, if they are shown with a key."""
        return self.question + self.passage if with_passage else self.question

    def joined(self, other: "Links") -> "Links":
        return Links(*(tuple(dict.fromkeys(own + more)) for own, more in zip(self, other, strict=True)))


def links_of(project_id: int, revisions: Container[int]) -> dict[int, Links]:
    """By revision. Not from the records of releases, which may have left their passages out."""
    sources, found = dict(_sources(project_id)), {}
    translations = Revision.objects.filter(item__project=project_id, item__translates__isnull=False)
    followed = {
        revision: original
        for revision, original in in_chunks(translations.values_list("pk", "item__translates"))
        if revision in revisions
    }
    originals = set(followed.values())
    asks_passages = Project.objects.filter(pk=project_id, passage_in_question=True).exists()
    # By its index, SQLite would go through all of the project's items for each chunk.
    texts = Rendition.objects.filter(unindexed("revision__item__project", project_id)).order_by("revision")
    columns = ("revision", "revision__item__public_id", "revision__source", "revision__answer_index")
    rows = in_chunks(texts.values_list(*columns, "question", "options"))
    for (revision, item, source, key), languages in groupby(rows, itemgetter(0, 1, 2, 3)):
        if revision in revisions or revision in originals:
            picture, passage, setting = sources.get(source, ("", (), ()))
            # "What is the main idea?" is another question under each passage.
            shown = f"{picture} {passage[-1]}" if asks_passages and passage else picture
            wordings = (tie for row in languages for tie in _wording(shown, key, *row[4:]))
            found[revision] = Links((lot(item), *wordings), passage, setting)
    for revision, original in followed.items():
        found[revision] = found[revision]._replace(
            question=found[revision].question + found[original].question
        )
    return found


def _wording(shown: str, key: int | None, question: str, options: list[str]) -> Ties:
    """It is the same question with other wrong options, and also with another key."""
    asked, offered = fold(question), [fold(option) for option in options]
    right = offered[key or 0] if offered else ""
    return lot("answer", shown, asked, right), lot("options", shown, asked, *sorted(offered))


def _sources(project_id: int) -> Iterator[tuple[int, tuple[str, Ties, Ties]]]:
    sources = Source.objects.filter(locale__project=project_id)
    # The versions of a corrected source are one source.
    first = Coalesce("first_version__public_id", "public_id")
    columns = ("pk", first, "passage", "url", "image__sha256")
    for pk, public_id, passage, url, picture in in_chunks(sources.values_list(*columns)):
        pictured = (lot(picture),) if picture else ()
        if words := "".join(passage.split()):
            yield pk, (picture or "", (lot(public_id), lot(words)), pictured)
        # A whole imported file can share a "source" that is only its licence and credit.
        elif url or picture:
            yield pk, (picture or "", (), (lot(public_id), *pictured))
