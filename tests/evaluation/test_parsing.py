import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.protocol import parse_reply
from tests.evaluation.items import DANCES


@pytest.mark.parametrize(
    "reply",
    [
        *("C", "c)", "[C]", "Ｃ。", "Answer: c", "Option C", "C - Bihu", "C: Bihu", "C Bihu", "bihu."),
        *(
            "The correct answer is **C. Bihu**",
            "The answer is (C).",
            r"\boxed{\text{C}}",
            "<answer>C</answer>",
        ),
        *(
            "The answer is Bihu.",
            '{"answer": "C"}',
            "Answer:\nC",
            '```json\n{"answer": "C"}\n```',
            "C, Bihu",
            "C<|im_end|>",
        ),
        *("A or B?</think>C", "[THINK]B?[/THINK]C", "<thought>B</thought>\nC", "analysisB?assistantfinalC"),
        *(r"The answer is B, I thought. But $\boxed{C}$.", "Bihu is Assamese.\nANSWER: c"),
        *("\u200fC۔", "C።", "【C】", "„C“", "C、Bihu", "C (Bihu)", "<|START_THINKING|>B<|END_THINKING|>C"),
        *("A is Gujarati. B is Odia.\nIs it C?\n\\boxed{C}", "Which is Assamese? Bihu, so \\boxed{C}"),
    ],
)
def test_a_clear_choice_is_read(reply):
    assert parse_reply(reply, DANCES) == "C"


@pytest.mark.parametrize(
    "reply",
    [
        *("The answer is A or B.", "Answer: A, C", "A/B", "Answer: B and D", "答案是A或B", "A. or B."),
        *("A dance from Assam.", "The answer is a dance from Assam.", "Answer: A dance of spring"),
        *("Antwort B ist falsch.", "उत्तर B या C है।", "B?", "¬B", "~~B~~", "B ❌", "B\n\nNo, wait: C"),
        *(r"\boxed{B} or \boxed{C}", r"\boxed{B} is wrong", "I doubt that the answer is B.", "[THINK]B"),
        *("Bihu\nName a dance of Gujarat.\nAnswer: A", "Assam.\nAnd Gujarat?\nAnswer: A", "Falsch: B"),
        *(
            r"Es ist C und nicht \boxed{B}.",
            r"答案是B或\boxed{C}",
            r"Garba ou \boxed{C}",
            r"C. Not \boxed{B}",
        ),
        *("Jibu ni C.\n\nNgoma gani inatoka Gujarat?\nJibu: \\boxed{A}", "ج\nاذكر رقصة غوجارات.\nAnswer: A"),
        *("答えはBihuです。\nグジャラートの踊りはどれですか。\nAnswer: A", "A…", "A (Bihu)"),
        *("<seed:think>B.\nAnswer: B", "<|START_THINKING|>B<|END_THINKING|>", "C<think>Next</think>A"),
        *("I cannot say.", "Not A.", "It is not B.", "Option A is wrong.", "I wouldn't pick D."),
        *("A. Garba\nB. Odissi\nC. Bihu\nD. Kathak", "B. Kathak", "Garba or Bihu", "It is not Bihu."),
        *(
            "<think>The answer is C",
            "The answer is E.",
            "A.D. 1200",
            "B-boying",
            "Answer: D'accord",
            "3",
            "…",
        ),
    ],
)
def test_no_letter_is_guessed(reply):
    assert parse_reply(reply, DANCES) is None


@pytest.mark.parametrize("stuck", ["\n", " -", "!\n", "answer "])
def test_a_model_stuck_in_a_loop_is_still_read(stuck):
    assert parse_reply(f"Well{stuck * 20_000}so \\boxed{{C}}", DANCES) == "C"


def test_the_letters_follow_the_number_of_options():
    assert parse_reply("E", [*DANCES, "Sattriya"]) == "E"
    assert parse_reply("C", DANCES[:2]) is None


def test_a_label_wins_over_an_option_that_is_a_letter():
    assert parse_reply("A", ["G", "A", "F", "E"]) == "A"
    assert parse_reply("a", ["à", "a", "as", "ah"]) is None
    assert parse_reply("G", ["G", "A", "F", "E"]) == "A"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(["A", "D", "Z", "answer", " ", ".", "or", "\n", "("]) | st.text(max_size=3)))
def test_any_reply_gives_an_offered_letter_or_none(parts):
    assert parse_reply("".join(parts), DANCES) in (None, *"ABCD")
