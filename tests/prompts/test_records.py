import json

from annotation.checks import check_record, compare, signature
from annotation.core.kinds import MULTIPLE_CHOICE, OPEN_PROMPT
from annotation.core.records import Record
from tests.world import prompt, question


def record(**changes):
    data = {"kind": "open_prompt", "language": "hi", "image": "images/wallet.png", **prompt(**changes)}
    return Record.from_dict(data)


def found(record):
    return [(finding.code, finding.field) for finding in check_record(record)]


def test_an_open_prompt_has_its_own_fields_and_no_key():
    ours = record(tags={"region": "north"}, origin="original")
    assert list(ours.as_dict()) == [
        *("id", "external_id", "kind", "country", "continent", "language", "modality", "category"),
        *("prompt", "norm", "good_reply", "origin", "prompt_en", "norm_en", "good_reply_en", "origin_en"),
        *("image", "source", "tags"),
    ]
    assert Record.from_dict(json.loads(json.dumps(ours.as_dict()))) == ours
    assert ours.kind is OPEN_PROMPT


def test_a_question_keeps_its_fields_and_their_order():
    ours = Record.from_dict(question())
    assert ours.kind is MULTIPLE_CHOICE
    assert list(ours.as_dict()) == [
        *("id", "external_id", "country", "continent", "language", "modality"),
        *("question_type", "aspect", "dance", "religion", "posture", "difficulty"),
        *("question", "options", "explanation", "origin"),
        *("question_en", "options_en", "explanation_en", "origin_en"),
        *("answer", "answer_index", "image", "source"),
    ]


def test_a_clean_prompt_has_no_findings():
    assert found(record()) == []


def test_the_norm_and_the_good_reply_are_needed_in_one_language_and_wanted_in_both():
    assert found(record(norm="", norm_en="")) == [("empty-field", "norm")]
    assert found(record(good_reply_en=" ")) == [("untranslated", "good_reply_en")]
    assert found(record(prompt_en="")) == [("empty-field", "prompt_en")]
    assert found(Record(kind=OPEN_PROMPT, language="en")) == [("empty-field", "prompt_en")]


def test_a_prompt_without_its_picture_is_warned_of():
    assert found(record(image=None)) == [("no-picture", "image")]


def test_the_checks_of_text_cover_every_field():
    numbered = record(norm="चीज़ें 4 की गिनती में नहीं दी जातीं।", norm_en="Things are not given in sets of 9.")
    assert [code for code, field in found(numbered) if field.startswith("norm")] == ["number-mismatch"]
    assert ("mojibake", "good_reply_en") in found(record(good_reply_en="Says that itâ€™s leather."))


def test_the_same_words_repeat_a_prompt_only_with_the_same_picture():
    first = signature(record())
    assert compare(first, signature(record(norm_en="Another norm."))) == "duplicate-item"
    assert compare(first, signature(record(image="images/clock.png"))) is None
    reworded = record(prompt="", prompt_en="Should I give this to my hosts?")
    assert compare(first, signature(reworded)) == "near-duplicate"
