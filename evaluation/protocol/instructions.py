"""The instruction in each of the paper's languages. It is model-written, and no speaker has checked it."""

import re

from annotation.core.language_tags import base_language
from annotation.core.records import is_english
from exports.formats.question_prompt import ENGLISH_WORDS, Words

NATIVE_WORDS = {
    "am": Words(
        "ከዚህ በታች ያለውን የምርጫ ጥያቄ ይመልሱ። ትክክለኛው አማራጭ አንድ ብቻ ነው። የዚያን አማራጭ ፊደል ({letters}) ብቻ ይጻፉ፤ ሌላ ምንም አይጨምሩ።",
        "ጥያቄ:",
        "መልስ:",
    ),
    "ar": Words(
        "أجب عن سؤال الاختيار من متعدد أدناه. هناك خيار واحد صحيح فقط. "
        "اكتب حرف ذلك الخيار ({letters}) ولا تكتب أي شيء آخر.",
        "السؤال:",
        "الإجابة:",
    ),
    "de": Words(
        "Beantworte die folgende Multiple-Choice-Frage. Genau eine Option ist richtig. "
        "Antworte mit dem Buchstaben dieser Option ({letters}) und mit nichts anderem.",
        "Frage:",
        "Antwort:",
    ),
    "fr": Words(
        "Réponds à la question à choix multiple ci-dessous. Une seule option est correcte. "
        "Donne la lettre de cette option ({letters}) et rien d'autre.",
        "Question :",
        "Réponse :",
    ),
    "hi": Words(
        "नीचे दिए गए बहुविकल्पीय प्रश्न का उत्तर दें। केवल एक विकल्प सही है। "
        "उत्तर में उस विकल्प का अक्षर ({letters}) लिखें, और कुछ नहीं।",
        "प्रश्न:",
        "उत्तर:",
    ),
    "id": Words(
        "Jawablah pertanyaan pilihan ganda di bawah ini. Hanya satu pilihan yang benar. "
        "Balas dengan huruf pilihan tersebut ({letters}) saja, tanpa tambahan apa pun.",
        "Pertanyaan:",
        "Jawaban:",
    ),
    "ja": Words(
        "次の選択式の問題に答えてください。正しい選択肢は1つだけです。"
        "その選択肢の記号（{letters}）だけを答え、ほかには何も書かないでください。",
        "問題：",
        "答え：",
    ),
    "mi": Words(
        "Whakautua te pātai kōwhiringa-maha i raro nei. Kotahi anake te kōwhiringa tika. "
        "Tuhia ko te reta anake o taua kōwhiringa ({letters}), kaua he mea kē atu.",
        "Pātai:",
        "Whakautu:",
    ),
    "pt": Words(
        "Responda à pergunta de múltipla escolha abaixo. Apenas uma opção está correta. "
        "Responda com a letra dessa opção ({letters}) e nada mais.",
        "Pergunta:",
        "Resposta:",
    ),
    "si": Words(
        "පහත බහුවරණ ප්‍රශ්නයට පිළිතුරු දෙන්න. නිවැරදි වන්නේ එක් විකල්පයක් පමණි. "
        "එම විකල්පයේ අකුර ({letters}) පමණක් ලියන්න, වෙනත් කිසිවක් නොලියන්න.",
        "ප්‍රශ්නය:",
        "පිළිතුර:",
    ),
    "th": Words(
        "จงตอบคำถามปรนัยด้านล่างนี้ มีตัวเลือกที่ถูกต้องเพียงข้อเดียว "
        "ให้ตอบด้วยตัวอักษรของตัวเลือกนั้น ({letters}) เท่านั้น โดยไม่ต้องเขียนอย่างอื่น",
        "คำถาม:",
        "คำตอบ:",
    ),
    "zh": Words(
        "请回答下面的单项选择题。只有一个选项是正确的。请只回复该选项的字母（{letters}），不要写任何其他内容。",
        "问题：",
        "答案：",
    ),
}
# Romanised text, and traditional Chinese.
_OTHER_SCRIPT = re.compile(r"(am|ar|hi|ja|si|th|zh)-latn|zh-(hant|tw|hk|mo)", re.IGNORECASE)


def native_words(language: str) -> Words | None:
    if is_english(language):
        return ENGLISH_WORDS
    return None if _OTHER_SCRIPT.match(language) else NATIVE_WORDS.get(base_language(language))
