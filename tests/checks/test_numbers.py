import pytest

from annotation.checks import check_record
from tests.checks.items import bilingual, codes, with_option

SAME = [
    ("hi", "१२ नर्तक", "12 dancers"),
    ("hi", "1,50,000", "150,000"),
    ("hi", "15 लाख", "1.5 million"),
    ("hi", "संवत 2014", "1957"),
    ("ar", "١٫٥ متر", "1.5 metres"),
    ("ar", "١٣٧٧ هـ", "1957"),
    ("ar", "الخمسينيات", "The 1950s"),
    ("am", "፲፪", "12"),
    ("am", "፲፱፻፶፯", "1957"),
    ("am", "1949 ዓ.ም.", "1957"),
    ("am", "ከምሽቱ 1 ሰዓት", "7 pm"),
    ("th", "พ.ศ. ๒๕๐๐", "1957"),
    ("th", "พุทธศตวรรษที่ 24", "19th century"),
    ("si", "බු.ව. 2500", "1956"),
    ("de", "1.500,5 m", "1,500.5 m"),
    ("de", "0,50", ".5"),
    ("de", "1957 bis 1958", "1957–58"),
    ("fr", "10\u202f000", "10,000"),
    ("fr", "XIXe siècle, en 3 temps", "19th century, in three beats"),
    ("fr", "19 h", "7:00 pm"),
    ("fr", "Douze", "12"),
    ("pt", "Anos 50", "The 1950s"),
    ("pt", "50 mil", "50,000"),
    ("id", "Abad ke-19", "The 1800s"),
    ("mi", "Tekau mā rua", "12"),
    ("zh", "一九五七年", "1957"),
    ("zh", "500万", "5 million"),
    ("zh", "2万5000人", "25,000 people"),
    ("zh", "20世纪50年代", "The 1950s"),
    ("zh", "3月由十二人表演", "By 12 people in March"),
    ("ja", "昭和32年", "1957"),
    ("ja", "昭和三十二年", "1957"),
    ("ja", "令和元年", "2019"),
    ("ja", "２４人", "Twenty-four"),
    ("hi", "5 हजार", "5,000"),
    ("hi", "पांच सौ नर्तक", "500 dancers"),
    ("hi", "5 मिलियन", "5 million"),
    ("hi", "उन्नीस सौ सत्तावन में", "In 1957"),
    ("hi", "साढ़े तीन मात्राएँ", "3.5 beats"),
    ("hi", "अठारहवीं सदी", "The 1700s"),
    ("hi", "एक ताल, 16 मात्राएँ", "A cycle of sixteen beats"),
    ("ar", "خمسة وعشرين راقصًا", "25 dancers"),
    ("ar", "ثلاث عشرة راقصة", "Thirteen dancers"),
    ("ar", "3 آلاف", "3,000"),
    ("ar", "القرن الثامن الهجري", "14th century"),
    ("am", "በአሥራ ዘጠነኛው ክፍለ ዘመን", "In the 19th century"),
    ("am", "ሃያ ሁለቱ", "The twenty-two"),
    ("de", "Dreihundertzwanzig Tänzer", "320 dancers"),
    ("de", "5 Mio.", "5,000,000"),
    ("fr", "Entre 100 et 200", "Between one hundred and two hundred"),
    ("fr", "3 et 4", "Three and four"),
    ("fr", "Quatre-vingt-dix-sept", "97"),
    ("fr", "Une douzaine", "Twelve"),
    ("fr", "Un siècle", "100 years"),
    ("fr", "50 000", "50k"),
    ("id", "Dua ratus lima puluh", "250"),
    ("pt", "Cento e vinte", "One hundred and twenty"),
    ("mi", "Rua tekau mā whā", "24"),
    ("si", "මිලියන 5", "5,000,000"),
    ("si", "විසිපහක්", "25"),
    ("th", "นักแสดงสามารถรำได้หนึ่งคู่", "Two dancers can perform"),
    ("th", "5 แสน", "500,000"),
    ("zh", "十分优美的一对舞者", "Two graceful dancers"),
    ("hi", "1 लाख 50 हज़ार", "150,000"),
    ("ja", "1万2千人", "12,000 people"),
    ("fr", "3 à 5 millions", "3,000,000 to 5,000,000"),
    ("zh", "三四十人", "30 to 40 people"),
    ("th", "ห้ามใช้มือ", "Do not use two hands"),
    ("ja", "5千万", "50 million"),
    ("ta", "5 லட்சத்தில்", "In 500,000"),
]
DIFFERENT = [
    ("hi", "१३ नर्तक", "12 dancers"),
    ("hi", "5 लाख और 6", "5 lakh and 5"),
    ("ar", "١٣٧٧", "1957"),
    ("am", "፲፫", "12"),
    ("am", "1958", "1957"),
    ("am", "5", "12"),
    ("th", "พ.ศ. 2501", "1957"),
    ("th", "ค.ศ. 2500", "1957"),
    ("de", "2500", "1957"),
    ("de", "15 m", "1.5 m"),
    ("de", "500 Tänzer", "50 dancers"),
    ("fr", "4", "-4"),
    ("fr", "13", "Twelve"),
    ("fr", "À Paris", "In Paris in 1957"),
    ("zh", "十三人", "12"),
    ("zh", "20世纪60年代", "The 1950s"),
    ("ja", "昭和33年", "1957"),
    ("hi", "5 मात्राओं", "500 beats"),
    ("hi", "१६", "1600"),
    ("hi", "१६ मात्राएँ", "1600 beats"),
    ("hi", "16 मात्राओं", "twelve beats"),
    ("hi", "सोलह", "12"),
    ("hi", "अठारहवीं सदी", "19th century"),
    ("hi", "5 लाख", "5 million"),
    ("hi", "50 नर्तक", "5 million dancers"),
    ("ja", "1万3千人", "12,000 people"),
    ("zh", "50万", "5 million"),
    ("es", "Dieciséis", "12"),
]


@pytest.mark.parametrize(("language", "text", "text_en"), SAME)
def test_one_number_written_two_ways_is_no_mismatch(language, text, text_en):
    assert "number-mismatch" not in codes(with_option(language, text, text_en))


@pytest.mark.parametrize(("language", "text", "text_en"), DIFFERENT)
def test_a_changed_number_is_found(language, text, text_en):
    assert "number-mismatch" in codes(with_option(language, text, text_en))


def test_the_message_names_only_the_numbers_that_differ():
    record = bilingual("fr", "Qui mena 13 danseurs en 1957 ?", question_en="In 1957, who led 12 dancers?")
    [finding] = check_record(record)
    assert finding.field == "question"
    assert finding.message.startswith("This has 13 where the English has 12.")


def test_a_changed_number_is_found_among_thousands():
    shared = ", ".join(["10", "11"] * 1200)
    assert codes(bilingual("fr", f"{shared} et 13", question_en=f"{shared} and 12")) == ["number-mismatch"]


SIXTEEN_BEATS_AND_18TH_CENTURY = {
    "am": ("አሥራ ስድስት ምቶች", "በአሥራ ስምንተኛው ክፍለ ዘመን"),
    "ar": ("ست عشرة نقرة", "في القرن الثامن عشر"),
    "de": ("Sechzehn Schläge", "Im achtzehnten Jahrhundert"),
    "fr": ("Seize temps", "Au dix-huitième siècle"),
    "hi": ("सोलह मात्राएँ", "अठारहवीं सदी में"),
    "id": ("Enam belas ketukan", "Pada abad kedelapan belas"),
    "ja": ("十六拍子の曲", "十八世紀に"),
    "mi": ("Tekau mā ono ngā patu", "I te rautau tekau mā waru"),
    "pt": ("Dezesseis tempos", "No século dezoito"),
    "si": ("මාත්\u200dරා දහසයක්", "දහඅටවන සියවසේ"),
    "th": ("สิบหกจังหวะ", "ในศตวรรษที่สิบแปด"),
    "zh": ("共有十六拍", "在十八世纪"),
}


@pytest.mark.parametrize("language", SIXTEEN_BEATS_AND_18TH_CENTURY)
def test_numbers_in_words_are_read_in_each_preset_language(language):
    beats, century = SIXTEEN_BEATS_AND_18TH_CENTURY[language]

    def differs(text, text_en):
        return "number-mismatch" in codes(with_option(language, text, text_en))

    counts = ("16", "sixteen", "12", "twelve", "six", "160")
    assert [count for count in counts if not differs(beats, f"{count} beats")] == ["16", "sixteen"]
    ranks = ("18th", "eighteenth", "19th", "eighth")
    assert [rank for rank in ranks if not differs(century, f"The {rank} century")] == ["18th", "eighteenth"]


def test_the_message_gives_words_and_scales_in_figures():
    [words] = check_record(with_option("hi", "सोलह", "Twelve"))
    [scales] = check_record(with_option("hi", "5 लाख", "5 million"))
    assert words.message.startswith("This has 16 where the English has 12.")
    assert scales.message.startswith("This has 500,000 where the English has 5,000,000.")
