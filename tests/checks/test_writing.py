import pytest

from annotation.checks import check_record
from annotation.core.records import SourceInfo
from tests.checks.items import SOUND, codes, english, found, native, with_option


@pytest.mark.parametrize(
    ("language", "question", "options"),
    [
        ("fr", "Quelle danse voit-on au festival de gavotte ?", ["Gavotte.", "Bourrée"]),
        ("ja", "徳島県の阿波踊りはどの県で生まれましたか？", ["徳島県", "青森県"]),
        ("th", "การแสดงกลองยาวใช้เครื่องดนตรีใด", ["กลองยาว", "ขลุ่ย"]),
        ("hi", "ओडिशा का ओडिसी किस राज्य से है?", ["ओडिशा", "केरल"]),
    ],
)
def test_a_question_that_holds_its_answer_is_found(language, question, options):
    assert found(native(language, question, options)) == [("answer-in-question", "question")]
    assert found(native(language, question, options, key=1)) == []


@pytest.mark.parametrize(
    "question", ["Which dance is older than Kathakali?", "Which is older, Kathak or Odissi?"]
)
def test_part_of_a_word_or_a_list_of_options_gives_nothing_away(question):
    assert found(english(question, ["Kathak", "Odissi", "Bihu"])) == []


@pytest.mark.parametrize(
    ("question", "options"),
    [
        ("Of the village, the cities and the forts, where is it danced?", ["village", "city", "fort"]),
        ("A troupe rides at 40 km/h for an hour. How far does it go?", ["40 km", "10 km", "70 km"]),
        ("Of 20 drums, 10 are sold and 10 bought. What is left?", ["20 drums", "10 bells", "Nothing"]),
    ],
)
def test_options_in_the_plural_and_figures_to_work_with_give_nothing_away(question, options):
    assert found(english(question, options)) == []


@pytest.mark.parametrize(
    ("question", "leans"), [("据材料，谁在跳舞？", True), ("哪种数据材料最古老？", False)]
)
def test_the_end_of_a_chinese_word_points_to_no_passage(question, leans):
    assert codes(native("zh", question)) == ["not-self-contained"] * leans


def test_only_a_right_option_that_is_much_longer_is_a_clue():
    options = ["A barrel drum played with both hands", "A flute", "A brass bell"]
    assert found(english(options=options)) == [("longest-option", "options_en.0")]
    assert found(english(options=options, key=1)) == []
    assert found(english(options=["Bharatanatyam", "Bihu", "Garba"])) == []


def test_length_is_weighed_in_chinese():
    assert codes(native("zh", options=["用双手演奏的一种大型桶状鼓", "笛子", "铃"])) == ["longest-option"]


@pytest.mark.parametrize(
    ("language", "option"),
    [
        *(("en", text) for text in ("Both A and B", "a. and c. above", "(A) & (C)", "A, B and C")),
        *(("en", text) for text in ("None of the above", "Neither A nor B", "Options 1 and 2")),
        ("pt", "Todas as anteriores"),
        ("pt", "A e B"),
        ("zh", "以上都不是"),
        ("zh", "A和B"),
        ("ar", "جميع ما سبق"),
        ("ar", "أ و ب معاً"),
        ("am", "ከላይ ያሉት ሁሉም"),
        ("am", "ሀ እና ለ"),
        ("fr", "Aucune des réponses ci-dessus"),
        ("de", "Sowohl A als auch B"),
        ("de", "Alle oben genannten"),
        ("hi", "उपरोक्त सभी"),
        ("hi", "क और ख दोनों"),
        ("id", "Semua jawaban di atas"),
        ("ja", "上記のすべて"),
        ("ja", "AとBの両方"),
        ("mi", "Ngā mea katoa o runga nei"),
        ("si", "ඉහත සියල්ලම"),
        ("th", "ถูกทั้ง ก และ ข"),
    ],
)
def test_an_option_that_points_to_others_is_found(language, option):
    assert codes(with_option(language, option)) == ["position-dependent"]


@pytest.mark.parametrize(
    ("language", "option"),
    [
        *(("en", text) for text in ("Both hands above the head", "Vitamins A and B", "None of these")),
        *(("en", text) for text in ("A drum and a bell", "a + b", "1 and 2")),
        ("id", "Semua penari di atas panggung"),
        ("zh", "十人以上"),
        ("ar", "أوج"),
    ],
)
def test_options_that_survive_a_shuffle_pass(language, option):
    assert found(with_option(language, option)) == []


def test_letters_may_name_things_in_the_question():
    assert found(english("Which of dancers A and B kneels?", ["A", "B", "A and B", "Nobody"], 2)) == []


LEANING = {
    "pt": ("Segundo o texto, quem dança?", "Quem dança na imagem?"),
    "zh": ("根据短文，谁在跳舞？", "图中是什么舞蹈？"),
    "ar": ("وفقًا للنص، من يرقص؟", "من يرقص في الصورة؟"),
    "am": ("በምንባቡ መሠረት ማን ይጨፍራል?", "በምስሉ ላይ ማን ይጨፍራል?"),
    "fr": ("D’après le texte, qui danse ?", "Qui danse sur la photo ?"),
    "de": ("Wer tanzt gemäß dem Text?", "Wer tanzt auf dem Bild?"),
    "hi": ("गद्यांश के अनुसार कौन नाचता है?", "चित्र में कौन सा नृत्य है?"),
    "id": ("Menurut teks, siapa yang menari?", "Siapa yang menari pada gambar?"),
    "ja": ("本文によると、誰が踊りますか？", "この写真の踊りは何ですか？"),
    "mi": ("E ai ki te tuhinga, ko wai e haka ana?", "Ko wai kei te pikitia?"),
    "si": ("ඡේදයට අනුව නටන්නේ කවුද?", "පින්තූරයේ නටන්නේ කවුද?"),
    "th": ("จากบทความ ใครเป็นผู้รำ", "การรำในภาพนี้คืออะไร"),
}


@pytest.mark.parametrize("language", SOUND)
def test_leaning_on_an_unseen_passage_or_picture_is_found(language):
    on_passage, on_picture = LEANING[language]
    expected = [("not-self-contained", "question")]
    assert found(native(language, on_passage, source=SourceInfo(passage="A passage."))) == expected
    assert found(native("", on_passage)) == expected
    assert found(native(language, on_picture)) == expected
    assert found(native(language, on_picture, image="kathak.jpg")) == []


def test_a_question_may_quote_its_passage_or_name_its_text():
    passage = "The troupe walks from village to village after the harvest, and plays until dawn. " * 3
    assert found(english(f"{passage}According to the passage, what is heard first?")) == []
    assert found(english(f"According to the passage, what is heard first?\n{passage}")) == []
    assert found(english("In the text of the Natyashastra, what is heard first?")) == []
    assert codes(english(f"According to the passage, what is heard first when {passage}")) == [
        "not-self-contained"
    ]


@pytest.mark.parametrize(
    ("language", "pair"),
    [
        ("fr", ["Teental", "teental."]),
        ("fr", ["AA", "Aa"]),
        ("hi", ["तीनताल", "तीनताल।"]),
        ("zh", ["鼓。", "鼓"]),
    ],
)
def test_options_that_differ_only_in_case_or_a_final_stop_get_a_warning(language, pair):
    [finding] = check_record(native(language, options=[*pair, "1", "2"], key=2))
    assert (finding.code, finding.level, finding.field) == ("similar-options", "warning", "options.1")


def test_options_that_are_just_the_same_get_only_the_error():
    assert codes(english(options=["Drum", "Drum", "1.5", "15"], key=2)) == ["duplicate-options"]
