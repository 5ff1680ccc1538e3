"""Headings checked against their cells, and completed from them."""

from collections.abc import Sequence

from annotation.core.records import ORIGINS
from annotation.files.layout import labels, terms
from annotation.files.layout.header_row import ANSWER_FIELDS
from annotation.files.layout.headings import Heading
from annotation.files.layout.inference import SampledRows, asks, best_question, find_block, find_key
from annotation.files.layout.option_groups import most
from annotation.files.layout.question_cells import hold_options
from annotation.files.layout.sides import CLEAR_LEAD, fields, option_sets
from annotation.files.layout.typed_columns import needs_no_options
from annotation.files.layout.vocabulary import TEXT_NAMES
from annotation.files.layout.words import name_key, words
from annotation.files.pictures import is_picture_name

PASSAGE = "source_passage"


def confirm(headings: list[Heading], headers: Sequence[str], sample: SampledRows) -> list[Heading]:
    """Drops or corrects the headings that their cells contradict."""
    headings = with_identifiers(headings, headers, sample)
    result = list(headings)
    for column, heading in enumerate(headings):
        if (
            heading.field == "options"
            and result[column].field == "options"
            and not sample.holds_lists(column)
        ):
            run = _option_run(column, headers, sample)
            for position, member in enumerate(run if len(run) > 1 else []):
                result[member] = Heading("option", labels.LATIN[position], heading.language)
        elif heading.field != "options" and result[column] is heading:
            # Beside the options, a list under "dialogue" is a passage in parts.
            in_parts = heading.field == PASSAGE and option_sets(headings) and sample.holds_lists(column)
            result[column] = heading if in_parts else _confirmed(heading, column, sample)
    named = {(heading.field, heading.language) for heading in result if not heading.loose}
    for column, heading in enumerate(result):
        is_spare = heading.loose and (heading.field, heading.language) in named
        if is_spare and heading.field not in ("answer", "explanation"):
            result[column] = Heading()
    result = _one_loose_question(result, headers, sample)
    return _without_spare_lists(_with_passage(result, headers, sample), sample)


def with_identifiers(headings: list[Heading], headers: Sequence[str], sample: SampledRows) -> list[Heading]:
    """ "problem_id" holds Indonesian only if it holds sentences. A guessed id must differ on each row."""
    result = []
    for column, heading in enumerate(headings):
        cells = sample.filled[column]
        if heading.field == "question" and heading.language and sample.holds_codes(column):
            ending = "".join(words(headers[column])[-1:])
            heading = Heading("id", loose=True) if ending in ("id", "no") else heading
        is_shared = heading == Heading("id", loose=True) and len(set(cells)) < sample.rows
        result.append(Heading() if is_shared else heading)
    return result


def _with_passage(headings: list[Heading], headers: Sequence[str], sample: SampledRows) -> list[Heading]:
    """Beside the question, prose under "text" is what it is about, unless that is the question again."""
    for question in fields(headings, "question")[:1] if not fields(headings, PASSAGE) else ():
        for column in fields(headings, ""):
            is_text = name_key(headers[column]) in TEXT_NAMES and sample.holds_prose(column)
            pairs = zip(sample.columns[question], sample.columns[column], strict=True)
            if is_text and not most(asks(asked) and asked in text for asked, text in pairs):
                headings[column] = Heading(PASSAGE, loose=True)
    return headings


def _without_spare_lists(headings: list[Heading], sample: SampledRows) -> list[Heading]:
    """Where a row has a column for each option, "choice_type" or a list of them again must not replace it."""
    for column in fields(headings, "options"):
        own = [at for at in fields(headings, "option") if headings[at].language == headings[column].language]
        if own and len(fields(headings, "question")) < 2:
            pairs = zip(sample.columns[column], sample.columns[own[0]], strict=True)
            if any(listed.strip() and single.strip() for listed, single in pairs):
                headings[column] = Heading()
    return headings


def _confirmed(heading: Heading, column: int, sample: SampledRows) -> Heading:
    cells = sample.filled[column]
    if heading.loose and sample.holds_lists(column):
        return Heading() if heading.field not in ("question", "answer") else heading._replace(field="options")
    if heading.field == "question":
        holds = not cells or not all(map(str.isdecimal, cells))
        # "item" and "problem" as often head a column of identifiers.
        # So may "question", if another column asks something.
        if holds and sample.holds_codes(column, numbered=True):
            others = (at for at in range(len(sample.columns)) if at != column)
            holds = not heading.loose and all(sample.question_score(at) <= 2 for at in others)
    elif heading.field == PASSAGE:
        holds = not heading.loose or sample.holds_prose(column)
    elif heading.field == "origin":
        holds = all(cell.strip() in ORIGINS for cell in cells)
    elif heading.field == "tags":
        holds = all(cell.startswith("{") for cell in cells)
    elif heading.field == "question_type" and heading.loose:
        holds = any(name_key(cell) in terms.QUESTION_TYPES for cell in cells)
    elif heading.field == "image" and heading.loose:
        holds = any(map(is_picture_name, cells))
    else:
        holds = True
    return heading if holds else Heading()


def _option_run(start: int, headers: Sequence[str], sample: SampledRows) -> list[int]:
    """One "Options" header merged over several columns, or repeated on each."""
    run = [start]
    for column in range(start + 1, min(len(headers), start + len(labels.LATIN))):
        if headers[column] != headers[start] and (headers[column] or not sample.filled[column]):
            break
        run.append(column)
    return run


def _one_loose_question(
    headings: list[Heading], headers: Sequence[str], sample: SampledRows
) -> list[Heading]:
    """Of "instruction", "input" and "text", the one whose cells read most like questions."""
    loose = [
        column
        for column in fields(headings, "question")
        if headings[column] == Heading("question", loose=True)
    ]
    best = max(
        loose, key=lambda column: (len(set(sample.filled[column])), sample.question_score(column)), default=0
    )
    # A "text" that asks nothing yields to an unknown column that does.
    if loose and name_key(headers[best]) in TEXT_NAMES and not most(map(asks, sample.filled[best])):
        asking = [at for at in fields(headings, "") if sample.question_score(at) > 2]
        if asking and len(fields(headings, "question")) == 1 and len(option_sets(headings)) == 1:
            headings[best], headings[asking[0]] = Heading(), Heading("question")
            return headings
    return [
        Heading() if column in loose and headers[column] != headers[best] else heading
        for column, heading in enumerate(headings)
    ]


def complete(headings: list[Heading], sample: SampledRows) -> list[Heading]:
    def free() -> list[int]:
        return [column for column in fields(headings, "") if sample.filled[column]]

    def settle(found: dict[int, Heading]) -> None:
        for column, heading in found.items():
            if not headings[column].field:
                headings[column] = heading._replace(language=headings[column].language)

    previous = -1
    for columns in option_sets(headings)[:2] or [[len(headings)]]:
        asked = fields(headings, "question")
        if not asked or (len(asked) == 1 and asked[0] < previous and columns[0] > previous + 1):
            # With no question in sight, a "scenario" or a "premise" is what is asked.
            prose = [] if asked else fields(headings, PASSAGE)
            before = [column for column in free() if previous < column < columns[0]]
            question = best_question(sample, before or ([] if asked else free()))
            if question is not None:
                settle({question: Heading("question")})
            elif prose:
                headings[prose[0]] = Heading("question")
        previous = columns[-1]
    questions = fields(headings, "question")
    if fields(headings, "wrong_option") or not questions:
        return headings
    is_typed = needs_no_options(headings, sample)
    if not (option_sets(headings) or is_typed or _hold_options(sample, questions, lettered=True)):
        for question, end in zip(questions, [*questions[1:], len(headings)], strict=True):
            settle(
                find_block(
                    sample, [at for at in free() if at < end], question, fields(headings, *ANSWER_FIELDS)
                )
            )
    if not (option_sets(headings) or is_typed) and _hold_options(sample, questions):
        sample.options_inside = questions
    sets = option_sets(headings) or [[column] for column in sample.options_inside]
    if (
        sets
        and not fields(headings, *ANSWER_FIELDS)
        and (key := find_key(sample, free(), sets[0])) is not None
    ):
        settle({key: Heading("answer")})
    if option_sets(headings) and len(questions) == 1:
        settle(_second_language(sample, free(), questions[0]))
    return headings


def _hold_options(sample: SampledRows, questions: list[int], lettered: bool = False) -> bool:
    return any(hold_options(sample.filled[column], lettered) for column in questions)


def _second_language(sample: SampledRows, free: list[int], first: int) -> dict[int, Heading]:
    """A whole second block under unknown headers, if just one of the two is in English."""
    question = best_question(sample, free)
    if question is None or abs(sample.englishness(question) - sample.englishness(first)) < CLEAR_LEAD:
        return {}
    block = find_block(sample, [column for column in free if column > question], question)
    return block | {question: Heading("question")} if block else {}
