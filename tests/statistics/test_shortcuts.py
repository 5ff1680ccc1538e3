import pytest
from scipy.stats import chisquare

from annotation.core.records import Record, Wording
from review.statistics import Proportion, Shortcuts, key_position, longest_is_right, overlap_is_right


def item(options, key, question="Which?"):
    return Record(native=Wording(question, list(options)), answer_index=key)


def keyed(counts):
    options = "abcdef"[: len(counts)]
    return [item(options, key) for key, count in enumerate(counts) for _ in range(count)]


def test_key_positions_match_scipy_for_each_option_count():
    four, five = Shortcuts(keyed([1, 0, 0, 0, 2]) + keyed([40, 25, 20, 15])).key_positions
    assert (four.chi_square, four.p_value) == pytest.approx(tuple(chisquare([40, 25, 20, 15])))
    assert (four.n, four.chance, four.positions[0]) == (100, 0.25, Proportion(40, 100))
    assert (five.options, five.n, five.p_value) == (5, 3, None)


def test_longest_option_leaves_out_ties_and_mixes_chances():
    records = [item(["long", "a"], 0), item(["a", "b", "c", "long"], 0), item(["one", "two", "a"], 0)]
    result = Shortcuts(records).longest_option
    assert [longest_is_right(record) for record in records] == [True, False, None]
    assert (result.right, result.chance, result.undecided) == (Proportion(1, 2), 0.375, 1)


@pytest.mark.parametrize(
    ("right", "above", "below"), [(45, True, False), (25, False, False), (5, False, True)]
)
def test_planted_shortcut_is_told_from_chance(right, above, below):
    records = [item(["the red fan", "a", "b", "c"], int(i >= right), "Which fan?") for i in range(100)]
    found = Shortcuts(records)
    for shortcut in (found.longest_option, found.word_overlap):
        assert (shortcut.above_chance, shortcut.below_chance) == (above, below)


# Model-written. The second option echoes the question.
@pytest.mark.parametrize(
    ("question", "options"),
    [
        ("Which dance uses a FAN?", ["Fandango", "Fan play", "Haka"]),
        ("Which fan?", ["Which of the many painted fan kinds", "Fan", "Drum"]),
        ("การแสดงใดใช้หน้ากาก", ["ลิเก", "โขนสวมหน้ากาก", "ฟ้อนเล็บ"]),
        ("哪种舞蹈模仿孔雀的动作？", ["秧歌", "孔雀舞", "腰鼓"]),
        ("扇を使う踊りで手に持つものは？", ["刀", "扇", "太鼓"]),
        ("徳島の阿波地方の踊りは？", ["エイサー", "阿波おどり", "神楽"]),
        ("2008年のOdissi公演は？", ["Kathak", "Odissi", "Haka"]),
        ("केरल का नृत्य कौन सा है?", ["कुरल", "केरल नटनम", "गरबा"]),
        ("ما هي رَقْصَة الصعيد؟", ["الدبكة", "رقصة العصا", "السماح"]),
    ],
)
def test_overlap_is_found_in_every_script(question, options):
    assert [overlap_is_right(item(options, key, question)) for key in range(3)] == [False, True, False]


def test_punctuation_is_no_overlap():
    assert overlap_is_right(item(["秧歌。", "腰鼓", "?"], 0, "哪种。?")) is None


def test_each_language_is_measured_alone():
    record = Record(native=Wording("?", ["aaa", "b"]), english=Wording("?", ["a", "bbb"]), answer_index=0)
    assert Shortcuts([record]).longest_option.right == Proportion(1, 1)
    assert Shortcuts([record], "english").longest_option.right == Proportion(0, 1)


def test_english_is_native_only_to_english_items():
    english = Wording("?", ["a", "b"])
    assert key_position(Record(language="en-NZ", english=english, answer_index=1)) == (1, 2)
    assert key_position(Record(language="th", english=english, answer_index=1)) is None


def test_items_without_a_usable_key_are_skipped():
    found = Shortcuts(
        [item("ab", None), item("ab", 2), item("ab", -1), item("a", 0), item("a ", 0), Record()]
    )
    assert (found.n, found.skipped, found.key_positions) == (0, 6, [])
    assert (found.word_overlap.chance, found.word_overlap.above_chance) == (None, False)


def test_unknown_language_is_refused():
    with pytest.raises(ValueError, match="native"):
        Shortcuts(language="th")
