import pytest

from annotation.checks import DuplicateIndex, Finding, compare, duplicate_finding, signature
from annotation.core.records import Record, SourceInfo
from tests.checks.items import OPTIONS, QUESTION, SOUND, bilingual, english, native


def relation(a, b):
    """What `compare` says, which must hold both ways round and be found through the keys."""
    ours, theirs = signature(a), signature(b)
    code = compare(ours, theirs)
    assert compare(theirs, ours) == code
    assert index_of([a]).find(theirs) == (code and (code, 0))
    if code in ("duplicate-item", "conflicting-key"):
        assert set(ours.exact_keys) & set(theirs.exact_keys)
    return code


def index_of(records):
    index = DuplicateIndex()
    for number, record in enumerate(records):
        index.add(signature(record), number)
    return index


def test_option_order_is_ignored_and_the_right_option_is_not():
    assert relation(english(), english(options=OPTIONS[::-1], key=3)) == "duplicate-item"
    assert relation(english(), english(options=OPTIONS[::-1], key=0)) == "conflicting-key"


def test_a_missing_key_is_no_conflict():
    assert relation(english(), english(key=None)) == "duplicate-item"


def test_a_match_in_either_language_counts():
    assert relation(bilingual("hi"), english()) == "duplicate-item"
    assert relation(bilingual("hi"), bilingual("hi", question_en="Who leads?")) == "duplicate-item"
    assert relation(native("", QUESTION, OPTIONS), english()) == "duplicate-item"


def test_another_picture_makes_another_question():
    assert relation(english(image="a"), english(image="a")) == "duplicate-item"
    assert relation(english(image="a"), english(image="b")) is None
    assert relation(english(image="a"), english()) is None


def about(passage, **fields):
    return english(source=SourceInfo(passage=passage), **fields)


@pytest.mark.parametrize("passage", ["b", ""])
@pytest.mark.parametrize(
    ("key", "ending"), [(0, "is the same."), (1, "differ: check both."), (None, "share a passage.")]
)
def test_a_repeat_under_another_passage_is_a_warning_that_compares_the_keys(passage, key, ending):
    finding = duplicate_finding(relation(about("a"), about(passage, key=key)), "row 2")
    assert (finding.code, finding.level) == ("duplicate-item", "warning")
    assert finding.message.endswith(ending)
    assert Finding.from_stored(finding.as_stored()).message.endswith("share a passage.")


def test_near_duplicates_are_found_under_another_passage():
    assert relation(about("a"), about("b", question=QUESTION.upper())) == "near-duplicate"


def test_a_repeat_under_the_same_passage_outranks_those_under_others():
    index = index_of([about("a"), about("b", key=1), about("c", key=1)])
    assert index.find(signature(about("c"))) == ("conflicting-key", 2)
    assert index.find(signature(about("d"))) == ("duplicate-item", 1)


def test_blank_records_repeat_nothing():
    assert relation(Record(), Record()) is None


@pytest.mark.parametrize("language", SOUND)
def test_small_edits_make_near_duplicates(language):
    question, options = SOUND[language]
    assert relation(native(language), native(language, question[:3] + question[4:])) == "near-duplicate"
    assert relation(native(language), native(language, options=[*options[:3], "?!"])) == "near-duplicate"


@pytest.mark.parametrize(
    "edited",
    [
        english(QUESTION.upper()),
        english(f"12. {QUESTION}"),
        english("Which instrument leads these dancers?", key=None),
        english("Which instrument leads the dancer?", ["Drum", "Harp", "Lute", "Horn"]),
        english(options=[]),
    ],
)
def test_case_numbering_and_new_wrong_options_make_near_duplicates(edited):
    if not edited.english.options:
        edited.answer_index = None
    assert relation(english(), edited) == "near-duplicate"


def test_a_changed_word_with_another_answer_is_another_question():
    assert relation(english(), english("Which instrument never leads the dancers?", key=1)) is None


def test_another_number_or_name_is_another_question():
    assert relation(english("Who led the troupe in 1957?"), english("Who led the troupe in 1958?")) is None
    asked = "Which instrument traditionally leads the dancers in a performance of {}?"
    assert relation(english(asked.format("Kathak")), english(asked.format("Bihu"))) is None
    assert relation(english(asked.format("Kathak")), english(asked.format("Katthak"))) == "near-duplicate"


def test_an_identical_item_outranks_an_earlier_conflict():
    index = index_of([english(key=1), english(key=0), english(key=0)])
    assert index.find(signature(english(key=0))) == ("duplicate-item", 1)
    assert index.find(signature(english(key=2))) == ("conflicting-key", 0)


def test_a_conflict_outranks_a_repeat_that_has_no_key():
    assert index_of([english(key=None), english(key=1)]).find(signature(english())) == ("conflicting-key", 1)


def test_no_exact_repeat_is_lost_among_templated_questions():
    names = [f"{a}{b}{c}" for a in "bcdfgh" for b in "aeiou" for c in "klmnprst"]
    records = [english(f"Which instrument leads the {name} dancers?") for name in names]
    index = index_of(records)
    assert [index.find(signature(record)) for record in records] == [
        ("duplicate-item", number) for number in range(len(records))
    ]


def test_keys_never_change_because_they_are_stored():
    signed = signature(bilingual("hi"))
    assert len(signed.keys) == 14
    assert signed.exact_keys == signed.keys[:4]
    assert sum(signed.keys) == -36440645325125805220


@pytest.mark.parametrize("code", ["duplicate-item", "near-duplicate", "conflicting-key"])
def test_a_finding_names_the_other_item(code):
    finding = duplicate_finding(code, "row 12")
    assert (finding.code, finding.is_error) == (code, code == "conflicting-key")
    assert "row 12" in finding.message
