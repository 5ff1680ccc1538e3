"""The instructions in the paper's languages. They are model-written, and no speaker has checked them."""

import re

from annotation.core.answer_formats import CHOICE, LONG_ANSWER, SHORT_ANSWER, TRUE_FALSE
from annotation.core.language_tags import base_language
from annotation.core.records import is_english
from exports.formats.question_prompt import ENGLISH_WORDS, Words

NATIVE_WORDS = {
    "am": Words(
        {
            CHOICE: "ከዚህ በታች ያለውን የምርጫ ጥያቄ ይመልሱ። "
            "ትክክለኛው አማራጭ አንድ ብቻ ነው። የዚያን አማራጭ ፊደል ({letters}) ብቻ ይጻፉ፤ ሌላ ምንም አይጨምሩ።",
            TRUE_FALSE: "ከዚህ በታች ያለው ዓረፍተ ነገር እውነት ወይም ሐሰት መሆኑን ይወስኑ። "
            "የመልስዎን ፊደል ({letters}) ብቻ ይጻፉ፤ ሌላ ምንም አይጨምሩ።",
            SHORT_ANSWER: "ከዚህ በታች ያለውን ጥያቄ ይመልሱ። መልሱን ብቻ በአንድ ወይም በጥቂት ቃላት ይጻፉ፤ ሌላ ምንም አይጨምሩ።",
            LONG_ANSWER: "ከዚህ በታች ያለውን ጥያቄ በጥቂት ዓረፍተ ነገሮች ይመልሱ።",
        },
        *("ጥያቄ:", "መልስ:", "ዓረፍተ ነገር:", "ምንባብ:"),
    ),
    "ar": Words(
        {
            CHOICE: "أجب عن سؤال الاختيار من متعدد أدناه. هناك خيار واحد صحيح فقط. "
            "اكتب حرف ذلك الخيار ({letters}) ولا تكتب أي شيء آخر.",
            TRUE_FALSE: "حدد ما إذا كانت العبارة أدناه صحيحة أم خاطئة. "
            "اكتب حرف إجابتك ({letters}) ولا تكتب أي شيء آخر.",
            SHORT_ANSWER: "أجب عن السؤال أدناه. اكتب الإجابة وحدها، بكلمة أو بضع كلمات، ولا تكتب أي شيء آخر.",
            LONG_ANSWER: "أجب عن السؤال أدناه في بضع جمل.",
        },
        *("السؤال:", "الإجابة:", "العبارة:", "النص:"),
    ),
    "de": Words(
        {
            CHOICE: "Beantworte die folgende Multiple-Choice-Frage. Genau eine Option ist richtig. "
            "Antworte mit dem Buchstaben dieser Option ({letters}) und mit nichts anderem.",
            TRUE_FALSE: "Entscheide, ob die Aussage wahr oder falsch ist. "
            "Antworte nur mit dem Buchstaben ({letters}).",
            SHORT_ANSWER: "Beantworte die folgende Frage. "
            "Nenne nur die Antwort, in einem Wort oder wenigen Wörtern.",
            LONG_ANSWER: "Beantworte die folgende Frage in einigen Sätzen.",
        },
        *("Frage:", "Antwort:", "Aussage:", "Text:"),
    ),
    "fr": Words(
        {
            CHOICE: "Réponds à la question à choix multiple ci-dessous. Une seule option est correcte. "
            "Donne la lettre de cette option ({letters}) et rien d'autre.",
            TRUE_FALSE: "Dis si l'affirmation est vraie ou fausse. "
            "Donne la lettre de ta réponse ({letters}) et rien d'autre.",
            SHORT_ANSWER: "Réponds à la question ci-dessous. "
            "Donne la réponse seule, en un ou quelques mots, et rien d'autre.",
            LONG_ANSWER: "Réponds à la question ci-dessous en quelques phrases.",
        },
        *("Question :", "Réponse :", "Affirmation :", "Texte :"),
    ),
    "hi": Words(
        {
            CHOICE: "नीचे दिए गए बहुविकल्पीय प्रश्न का उत्तर दें। केवल एक विकल्प सही है। "
            "उत्तर में उस विकल्प का अक्षर ({letters}) लिखें, और कुछ नहीं।",
            TRUE_FALSE: "बताएँ कि नीचे दिया गया कथन सत्य है या असत्य। "
            "अपने उत्तर का अक्षर ({letters}) लिखें, और कुछ नहीं।",
            SHORT_ANSWER: "नीचे दिए गए प्रश्न का उत्तर दें। केवल उत्तर लिखें, एक या कुछ शब्दों में, और कुछ नहीं।",
            LONG_ANSWER: "नीचे दिए गए प्रश्न का उत्तर कुछ वाक्यों में दें।",
        },
        *("प्रश्न:", "उत्तर:", "कथन:", "गद्यांश:"),
    ),
    "id": Words(
        {
            CHOICE: "Jawablah pertanyaan pilihan ganda di bawah ini. Hanya satu pilihan yang benar. "
            "Balas dengan huruf pilihan tersebut ({letters}) saja, tanpa tambahan apa pun.",
            TRUE_FALSE: "Tentukan apakah pernyataan di bawah ini benar atau salah. "
            "Balas dengan hurufnya ({letters}) saja.",
            SHORT_ANSWER: "Jawablah pertanyaan di bawah ini. "
            "Balas dengan jawabannya saja, dalam satu atau beberapa kata.",
            LONG_ANSWER: "Jawablah pertanyaan di bawah ini dalam beberapa kalimat.",
        },
        *("Pertanyaan:", "Jawaban:", "Pernyataan:", "Bacaan:"),
    ),
    "ja": Words(
        {
            CHOICE: "次の選択式の問題に答えてください。正しい選択肢は1つだけです。"
            "その選択肢の記号（{letters}）だけを答え、ほかには何も書かないでください。",
            TRUE_FALSE: "次の文が正しいか誤りかを判断してください。"
            "答えの記号（{letters}）だけを書いてください。",
            SHORT_ANSWER: "次の問題に答えてください。"
            "答えだけを短い語句で書き、ほかには何も書かないでください。",
            LONG_ANSWER: "次の問題に数文で答えてください。",
        },
        *("問題：", "答え：", "文：", "本文："),
    ),
    "mi": Words(
        {
            CHOICE: "Whakautua te pātai kōwhiringa-maha i raro nei. Kotahi anake te kōwhiringa tika. "
            "Tuhia ko te reta anake o taua kōwhiringa ({letters}), kaua he mea kē atu.",
            TRUE_FALSE: "Whakatauhia mēnā he pono, he hē rānei te kōrero i raro nei. "
            "Tuhia ko te reta anake ({letters}).",
            SHORT_ANSWER: "Whakautua te pātai i raro nei. "
            "Tuhia ko te whakautu anake, kia kotahi, kia ruarua rānei ngā kupu.",
            LONG_ANSWER: "Whakautua te pātai i raro nei ki ētahi rerenga kōrero ruarua.",
        },
        *("Pātai:", "Whakautu:", "Kōrero:", "Tuhinga:"),
    ),
    "pt": Words(
        {
            CHOICE: "Responda à pergunta de múltipla escolha abaixo. Apenas uma opção está correta. "
            "Responda com a letra dessa opção ({letters}) e nada mais.",
            TRUE_FALSE: "Decida se a afirmação abaixo é verdadeira ou falsa. "
            "Responda com a letra ({letters}) e nada mais.",
            SHORT_ANSWER: "Responda à pergunta abaixo. "
            "Dê apenas a resposta, em uma ou poucas palavras, e nada mais.",
            LONG_ANSWER: "Responda à pergunta abaixo em algumas frases.",
        },
        *("Pergunta:", "Resposta:", "Afirmação:", "Texto:"),
    ),
    "si": Words(
        {
            CHOICE: "පහත බහුවරණ ප්‍රශ්නයට පිළිතුරු දෙන්න. නිවැරදි වන්නේ එක් විකල්පයක් පමණි. "
            "එම විකල්පයේ අකුර ({letters}) පමණක් ලියන්න, වෙනත් කිසිවක් නොලියන්න.",
            TRUE_FALSE: "පහත ප්‍රකාශය සත්‍ය ද අසත්‍ය ද යන්න තීරණය කරන්න. ඔබේ පිළිතුරේ අකුර ({letters}) පමණක් ලියන්න.",
            SHORT_ANSWER: "පහත ප්‍රශ්නයට පිළිතුරු දෙන්න. වචනයකින් හෝ වචන කිහිපයකින් පිළිතුර පමණක් ලියන්න.",
            LONG_ANSWER: "පහත ප්‍රශ්නයට වාක්‍ය කිහිපයකින් පිළිතුරු දෙන්න.",
        },
        *("ප්‍රශ්නය:", "පිළිතුර:", "ප්‍රකාශය:", "ඡේදය:"),
    ),
    "th": Words(
        {
            CHOICE: "จงตอบคำถามปรนัยด้านล่างนี้ มีตัวเลือกที่ถูกต้องเพียงข้อเดียว "
            "ให้ตอบด้วยตัวอักษรของตัวเลือกนั้น ({letters}) เท่านั้น โดยไม่ต้องเขียนอย่างอื่น",
            TRUE_FALSE: "จงตัดสินว่าข้อความด้านล่างนี้จริงหรือเท็จ ให้ตอบด้วยตัวอักษรของคำตอบ ({letters}) เท่านั้น",
            SHORT_ANSWER: "จงตอบคำถามด้านล่างนี้ ให้เขียนเฉพาะคำตอบเป็นคำเดียวหรือไม่กี่คำ โดยไม่ต้องเขียนอย่างอื่น",
            LONG_ANSWER: "จงตอบคำถามด้านล่างนี้เป็นประโยคสองสามประโยค",
        },
        *("คำถาม:", "คำตอบ:", "ข้อความ:", "บทอ่าน:"),
    ),
    "zh": Words(
        {
            CHOICE: "请回答下面的单项选择题。"
            "只有一个选项是正确的。请只回复该选项的字母（{letters}），不要写任何其他内容。",
            TRUE_FALSE: "请判断下面的陈述是对还是错。请只回复答案的字母（{letters}），不要写任何其他内容。",
            SHORT_ANSWER: "请回答下面的问题。请只用一个或几个词写出答案，不要写任何其他内容。",
            LONG_ANSWER: "请用几句话回答下面的问题。",
        },
        *("问题：", "答案：", "陈述：", "文章："),
    ),
}
# Romanised text, and traditional Chinese.
_OTHER_SCRIPT = re.compile(r"(am|ar|hi|ja|si|th|zh)-latn|zh-(hant|tw|hk|mo)", re.IGNORECASE)


def native_words(language: str) -> Words | None:
    if is_english(language):
        return ENGLISH_WORDS
    return None if _OTHER_SCRIPT.match(language) else NATIVE_WORDS.get(base_language(language))
