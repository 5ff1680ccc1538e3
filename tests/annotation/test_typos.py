import pytest

from annotation.core.records import Record, Wording
from annotation.items.typos import changes_key, is_typo


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Wich dance is from Kerala?", "Which dance is from Kerala?"),
        ("What is teh oldest dance", "What is the oldest dance?"),
        ("What is the the oldest dance?", "What is the oldest dance?"),
        ("What is oldest dance?", "What is the oldest dance?"),
        ("Bharat natyam", "bharatnatyam"),
        ("Bharatnatiam", "Bharatanatyam"),
        ("घुंघरू", "घुँघरू"),
        ("यह नृत्य केरल का नही है", "यह नृत्य केरल का नहीं है"),
        ("Which isnt Keralas dance?", "Which isn't Kerala's dance?"),
        ("It is a instrument", "It is an instrument"),
        ("日本の伝統的な舞踏はどれですか", "日本の伝統的な舞踊はどれですか"),
    ],
)
def test_a_slip_of_the_hand_is_a_typo(old, new):
    assert is_typo(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Which dance is from Kerala?", "Which dance is not from Kerala?"),
        ("Which dance is from Kerala?", "Which dance isn't from Kerala?"),
        ("Which step is common in Kathak?", "Which step is uncommon in Kathak?"),
        ("哪种舞蹈是传统舞蹈", "哪种舞蹈不是传统舞蹈"),
        ("It began in 1947.", "It began in 1974."),
        ("1.5", "15"),
        ("5", "-5"),
        ("$5", "€5"),
        ("Kathak", "Kathakali"),
        ("東京", "京都"),
        ("A", "B"),
        ("Which dance is now taught?", "Which dance is not taught?"),
        ("Who has ever danced it?", "Who has never danced it?"),
        ("哪种舞蹈也是传统舞蹈", "哪种舞蹈不是传统舞蹈"),
        ("哪种舞蹈出现得最早", "哪种舞蹈出现得最晚"),
        ("这种舞蹈有三个部分", "这种舞蹈有五个部分"),
        ("कौन सा कथन सत्य है?", "कौन सा कथन असत्य है?"),
        ("A typical costume", "An atypical costume"),
        ("The tempo will increase", "The tempo will decrease"),
        ("Northern India", "Southern India"),
        ("The maximum tempo", "The minimum tempo"),
        ("Both A and B", "Both A and C"),
        ("I, II and III", "II, I and III"),
        ("World War I", "World War II"),
        ("Vitamin A", "Vitamin"),
        ("6 * 2", "6 / 2"),
        ("", "Because it is."),
        ("one cat ate ten figs", "ore bat are tin fogs"),
    ],
)
def test_a_change_of_meaning_is_no_typo(old, new):
    assert not is_typo(old, new)


def test_options_that_are_spelled_alike_cannot_change_places():
    def record(*options):
        return Record(english=Wording("Which?", list(options)), answer_index=0)

    assert changes_key(record("Raga", "Rasa"), record("Rasa", "Raga"))
    assert not changes_key(record("Raga", "Rasa"), record("Raaga", "Rasa"))
