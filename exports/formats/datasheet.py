"""DATASHEET.md. Every statement is a count from the records, or from the facts stored at freezing."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from annotation.core import countries
from exports.formats import markup
from exports.formats.about import About, write_text
from exports.formats.census import MODALITIES, NOT_STATED, Census
from exports.formats.evidence import (
    agreement_section,
    amendments,
    pay_section,
    post_editing_section,
    shortcut_section,
    spot_check_section,
)
from exports.formats.markup import bullets, plain, share, table

HEADINGS = {"question_type": "question type"}
HELD_BACK = {
    "pilot": "pilot {noun}s",
    "gold": "gold {noun}s",
    "taken_down": "picture taken down",
    "missing_picture": "picture missing",
    "no_licence": "picture without a licence",
    "no_passage_licence": "passage without a licence",
    "sensitivity": "sensitivity review pending",
    "original_held": "original not approved or held back",
    "stale": "original changed since it was translated",
    "repeated": "original has the same language",
    "incomplete": "a chosen language missing",
    "not_agreed": "licence not agreed to",
    "reported": "reported defect not reviewed",
    "key_public": "key already public",
    "both_splits": "source in both splits",
}
TAKEN_DOWN = {"image": "a picture", "passage": "a source passage", "question": "a {noun}'s text"}


def write_datasheet(folder: Path, about: About, census: Census) -> list[str]:
    names, composition = [], []
    for name, rows in _breakdowns(census):
        heading = HEADINGS.get(name, name)
        title = f"{about.heading} by {heading}"
        names.append(write_text(folder, f"figures/{name}.svg", markup.bar_chart(title, rows)))
        cells = ([label, *(parts[m] for m in MODALITIES), parts.total()] for label, parts in rows.items())
        composition += [f"### By {heading}", f"![{title}]({names[-1]})"]
        composition.append(table([heading.capitalize(), "Text", "Image", "All"], cells))
    blocks = [
        f"# Datasheet: {plain(about.title)}",
        f"Computed from the data as it was frozen at {about.frozen_at}.",
        *notices(about),
        "## Composition",
        _totals(about, census),
        *composition,
        *_process(about, census),
        *post_editing_section(about),
        *agreement_section(about),
        *spot_check_section(about),
        *shortcut_section(about, census),
        *pay_section(about),
        *_licences(about, census),
    ]
    return [*names, write_text(folder, "DATASHEET.md", markup.document(blocks))]


def notices(about: About) -> Iterator[str]:
    """What no reader should miss. The card opens with these too."""
    noun = about.kind.noun
    if about.facts["demo"]:
        yield f"**From a demo project: its sample {noun}s are model-written and not expert-validated.**"
    if about.passage_in_question:
        yield "**A question's passage is part of it.** Whoever answers must be shown it."
    if about.withholds_keys:
        withheld = "keys and explanations" if about.passage_in_question else "keys, explanations and passages"
        yield (
            f"**The {withheld} of the test split are withheld in this variant.**"
            " So are the tags that could name its answers, such as `dance`."
        )
    for mark in about.takedowns:
        stay = mark["kind"] == "passage" and not about.passage_in_question
        outcome = "remain without it" if stay else "are no longer in this release"
        what = TAKEN_DOWN[mark["kind"]].format(noun=noun)
        yield (
            f"**Takedown on {mark['date']}:** {what} was removed for legal reasons."
            f" These {noun}s {outcome}: {plain(', '.join(mark['items']))}."
        )
    if about.canary:
        yield plain(about.canary)


def _breakdowns(census: Census) -> Iterator[tuple[str, dict[str, Counter[str]]]]:
    namers = {"country": countries.country_name, "language": countries.language_name}
    yield "modality", {kind: Counter({kind: census.modalities[kind]}) for kind in MODALITIES}
    for name, counts in census.counts.items():
        if set(counts) <= {NOT_STATED} or (name == "split" and len(counts) == 1):
            continue
        namer = namers.get(name)
        yield name, {f"{namer(v)} ({v})" if namer else v: counts[v] for v in sorted(counts)}


def _totals(about: About, census: Census) -> str:
    total, sizes = len(census.families), census.families.values()
    several = share(sum(size > 1 for size in sizes), total)
    languages = [f"In two languages, and counted under each below: {several}"]
    if about.has_translations:
        everywhere = sum(size == len(census.languages) for size in sizes)
        languages = [
            f"Wordings, each of one {about.kind.noun} in one language: {census.families.total():,}."
            f" The table by language counts these, and the others below count each {about.kind.noun} once",
            f"In several languages: {several}",
            f"In all {len(census.languages)} languages: {share(everywhere, total)}",
            f"Records: {census.items:,}, of which translations: {census.translations:,}."
            " The sections on process, agreement and spot checks count records",
        ]
    return bullets(
        [
            f"{about.heading}: {total:,}",
            *languages,
            f"Sources: {len(census.sources):,}",
            f"Without a source: {share(census.unsourced, total)}",
        ]
    )


def _process(about: About, census: Census) -> list[str]:
    facts, kind_description = about.facts, about.kind_description
    approvals = sorted((int(people), count) for people, count in facts["items_by_approvals"].items())
    versions = ", ".join(map(str, facts["guideline_versions"])) or "none recorded"
    held_back = [
        f"{HELD_BACK[reason].format(noun=about.kind.noun)} {count:,}"
        for reason, count in facts["held_back"].items()
    ]
    counted = "Records" if about.has_translations else about.heading
    lines = [
        f"Accounts that wrote or imported the {about.nouns}: {facts['authors']:,}",
        f"Versions of the guidelines in force when they were sent: {versions}",
        f"Imported as approved: {share(facts['imported_as_approved'], census.items)}",
        amendments(about),
        f"Machine-translated in either language: {share(census.machine_translated, census.items)}",
        f"Approved but held back: {'; '.join(held_back) or 'none'}",
        *_choices(about),
    ]
    return [
        "## Process",
        bullets(lines),
        kind_description.validation if any(people for people, _count in approvals) else "",
        table(["Validators who approved the released text", counted], approvals),
        table(["Origin", "Texts"], sorted((o.replace("_", " "), n) for o, n in census.origins.items())),
    ]


def _choices(about: About) -> Iterator[str]:
    options, filters, nouns = about.options, about.filters, about.nouns
    chosen = [*filters.get("locales", []), filters.get("modality", "")]
    chosen += [f"{axis} = {code}" for axis, code in filters.get("tags", {}).items()]
    if any(chosen):
        yield f"Only {nouns} that match: {plain(', '.join(filter(None, chosen)))}"
    if audited := filters.get("items_of"):
        yield f"Only {nouns} of the release {plain(audited)}, as corrected after its audit"
    if languages := filters.get("complete_in"):
        yield f"Only {nouns} that have all of these languages: {plain(', '.join(languages))}"
    if options["balance_keys"] and any(each.shuffles for each in about.formats):
        every = "all" if about.has_translations else "both"
        among = ", among multiple-choice questions with as many options" * bool(about.marked_formats)
        yield (
            f"Options were shuffled to balance the keys within each country{among}, in one order for {every}"
            " languages. Position-dependent questions, left as written:"
            f" {about.facts['position_dependent']:,}"
        )
    # No record says which items these two counts were of, so a takedown cannot lower them.
    when = " (counted before any takedown)" if about.takedowns else ""
    if kept := about.facts.get("settled_splits"):
        yield f"{about.heading} whose split was settled by earlier releases{when}: {kept:,}"
    if options["dev_percent"]:
        yield (
            f"The dev split aims at {options['dev_percent']}% of each country's text and image {nouns}"
            f"{' in each format' * bool(about.marked_formats)} (seed {options['seed']})."
            " A source, a passage or a picture is never in both splits"
        )
    if about.extra_columns:
        headers = plain(", ".join(about.extra_columns))
        yield f"`extra` holds these columns of the imported files, which nobody reviewed: {headers}"
    if options["omit_passages"]:
        yield "Source passages are left out"
    elif unlicensed := about.facts.get("unlicensed_passages"):
        yield f"Source passages left out because they have no licence{when}: {unlicensed:,}"


def _licences(about: About, census: Census) -> list[str]:
    names = sorted({licence for licence, _modality in census.licences})
    rows = ([name, *(census.licences[name, modality] for modality in MODALITIES)] for name in names)
    kinds = sorted((kind.replace("_", " "), count) for kind, count in census.source_kinds.items())
    sources = [
        "[credits.csv](credits.csv) gives each source's licence, credit and address, as they were entered.",
        table(["Licence", "Sources without a picture", "Sources with a picture"], rows),
        table(["Kind of source", "Sources"], kinds),
    ]
    own = f"Licence of the {about.nouns}: {plain(about.licence or NOT_STATED)}"
    return ["## Licences and credits", own, *(sources if names else [])]
