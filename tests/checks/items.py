"""Model-written items for the tests of the checks."""

from annotation.checks import Rules, check_record
from annotation.core.records import Record, Wording

QUESTION = "Which instrument leads the dancers?"
OPTIONS = ["Drum", "Flute", "Bell", "Gong"]

# The same sound item in each of the twelve languages.
SOUND = {
    "pt": ("Qual instrumento conduz os dançarinos?", ["Tambor", "Flauta", "Sino", "Gongo"]),
    "zh": ("哪种乐器为舞者领奏？", ["鼓", "笛子", "铃", "锣"]),
    "ar": ("ما الآلة التي تقود الراقصين؟", ["الطبل", "الناي", "الجرس", "الصنج"]),
    "am": ("ተወዛዋዦቹን የሚመራውን መሣሪያ ይምረጡ።", ["ከበሮ", "ዋሽንት", "ደወል", "ጸናጽል"]),
    "fr": ("Quel instrument mène les danseurs\u00a0?", ["Tambour", "Flûte", "Cloche", "Gong"]),
    "de": ("Welches Instrument führt die Tänzer an?", ["Trommel", "Flöte", "Glocke", "Gong"]),
    "hi": ("नर्तकों की अगुवाई करने वाला वाद्य चुनिए।", ["ढोल", "बाँसुरी", "घंटी", "घड़ियाल"]),
    "id": ("Alat musik apa yang memimpin para penari?", ["Kendang", "Suling", "Lonceng", "Gong"]),
    "ja": ("踊り手を導く楽器を選びなさい。", ["太鼓", "笛", "鈴", "ゴング"]),
    "mi": ("Ko tēhea taonga puoro e ārahi ana i ngā kaikanikani?", ["Pahū", "Kōauau", "Pere", "Pakuru"]),
    "si": ("නර්තකයන් මෙහෙයවන ප්\u200dරධාන වාද්\u200dය භාණ්ඩය කුමක්ද?", ["බෙරය", "බටනලාව", "සීනුව", "තාලම්පට"]),
    "th": ("เครื่องดนตรีใดนำผู้รำ", ["กลอง", "ขลุ่ย", "กระดิ่ง", "ฆ้อง"]),
}


def english(question=QUESTION, options=OPTIONS, key=0, **fields):
    return Record(english=Wording(question, list(options)), answer_index=key, **fields)


def native(language, question=None, options=None, key=0, **fields):
    sound_question, sound_options = SOUND.get(language, SOUND["fr"])
    wording = Wording(sound_question if question is None else question, list(options or sound_options))
    return Record(language=language, native=wording, answer_index=key, **fields)


def bilingual(language, question=None, options=None, question_en=QUESTION, options_en=OPTIONS, **fields):
    record = native(language, question, options, **fields)
    record.english = Wording(question_en, list(options_en))
    return record


def with_option(language, option, option_en=None):
    """A sound item whose last option is replaced."""
    if language == "en":
        return english(options=[*OPTIONS[:3], option])
    options = [*SOUND.get(language, SOUND["fr"])[1][:3], option]
    if option_en is None:
        return native(language, options=options)
    return bilingual(language, options=options, options_en=[*OPTIONS[:3], option_en])


def found(record, rules=None):
    return [(finding.code, finding.field) for finding in check_record(record, rules or Rules())]


def codes(record, rules=None):
    return [code for code, _field in found(record, rules)]
