"""Finding each option again after the options were moved or reworded. It needs no database."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import product

from rapidfuzz.distance import OSA

from annotation.core.records import Record, Wording, normal_form

# For each option, the place that it had before. A new one had none.
Order = list[int | None]


def option_order(old: Record, new: Record) -> Order:
    """By the options' words in the languages that both have. Where those do not decide, by their place."""
    languages = _shared_languages(old, new)
    if not languages:
        return list(range(len(new.sides()[0].wording.options)))
    before, after = (_options(record, languages) for record in (old, new))

    def distance(pair: tuple[int, int]) -> tuple[float, int]:
        was, now = pair
        # Words that are only faintly alike say nothing.
        return OSA.normalized_distance(before[was], after[now], score_cutoff=0.5), abs(was - now)

    order: Order = [None] * len(after)
    for was, now in sorted(product(range(len(before)), range(len(after))), key=distance):
        if order[now] is None and was not in order:
            order[now] = was
    return order


def reordered(options: Sequence[str], order: Order) -> list[str]:
    return [options[was] if was is not None and was < len(options) else "" for was in order]


def same_words(old: Record, new: Record) -> bool:
    """Whether a translation of one fits the other. The key, order, tags, source and languages may differ."""
    languages = _shared_languages(old, new)

    def words(record: Record) -> list[str]:
        wordings = (side.wording for side in record.sides() if side.language in languages)
        texts = [getattr(wording, text.attribute) for wording in wordings for text in record.texts]
        return [*map(normal_form, texts), *sorted(_options(record, languages))]

    return bool(languages) and words(old) == words(new)


def outline(record: Record) -> list[str]:
    """Hashes of its words and then of each option, for an original that has no revision to compare with."""
    texts = [getattr(side.wording, text.attribute) for side in record.sides() for text in record.texts]
    parts = [normal_form("\0".join(texts)), *_options(record, _shared_languages(record, record))]
    return [sha256(part.encode()).hexdigest()[:20] for part in parts]


def outlined(hashes: list[str]) -> Record:
    """For `option_order` and `same_words`, which then see only what is exactly the same."""
    return Record(english=Wording(hashes[0], hashes[1:]))


def as_carried(reviewed: Record, now: Record) -> Record:
    """A translation as it was reviewed, with the key and order that it has since taken from its original."""
    if not now.original_id:
        return reviewed
    options = reordered(reviewed.native.options, option_order(reviewed, now))
    return replace(reviewed, native=replace(reviewed.native, options=options), answer_index=now.answer_index)


def _shared_languages(old: Record, new: Record) -> set[str]:
    return {side.language for side in old.sides()} & {side.language for side in new.sides()}


def _options(record: Record, languages: set[str]) -> list[str]:
    """Each option in all of these languages at once."""
    lists = [side.wording.options for side in record.sides() if side.language in languages]
    return [normal_form("\0".join(texts)) for texts in zip(*lists, strict=False)]
