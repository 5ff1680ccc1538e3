"""Stock phrases by language, as patterns for folded text. A new language needs a row in each table."""

import re
import unicodedata

from annotation.core.language_tags import base_language
from annotation.core.records import ENGLISH


class Phrases:
    """Each row is a few words of which every phrase holds one, and then the phrases.

    Looking for those words first clears most text several times faster.
    """

    def __init__(self, **rows: tuple[str, ...]) -> None:
        # Folded text is NFKC, which splits Thai's ำ and Hindi's फ़.
        self._rows = {
            code: [unicodedata.normalize("NFKC", part) for part in row] for code, row in rows.items()
        }
        self._compiled: dict[str, tuple[re.Pattern[str], re.Pattern[str]]] = {}

    def search(self, folded: str, language: str) -> re.Match[str] | None:
        """With no language, every row is tried; with one that has no row, the English one."""
        cues, phrases = self._compiled.get(language) or self._compile(language)
        return cues.search(folded) and phrases.search(folded)

    def may_be_in(self, folded: str, language: str) -> bool:
        cues, _phrases = self._compiled.get(language) or self._compile(language)
        return cues.search(folded) is not None

    def _compile(self, language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
        code = base_language(language)
        rows = (
            [self._rows.get(code, self._rows[ENGLISH])]
            if code not in ("", "und")
            else list(self._rows.values())
        )
        cues = "|".join(row[0] for row in rows)
        phrases = "|".join(phrase for row in rows for phrase in row[1:])
        self._compiled[language] = re.compile(cues), re.compile(phrases)
        return self._compiled[language]


ABOVE = Phrases(
    en=(
        "above|below|preceding|foregoing|option|answer|choice",
        r"\b(?:all|none|both|neither|any|either|each)(?: of)?(?: the)?(?: (?:option|answer|choice)s)?"
        r" (?:above|below|preceding|foregoing)(?:$|[.,]| (?:are|is|options|answers|choices)\b)",
        r"\b(?:first|second|third|last|previous)(?: two)? (?:option|answer|choice)s?\W*$",
    ),
    fr=(
        "ci-dessus|précèd|précéd",
        r"\b(?:toutes?|tous|tout|aucune?|rien)\b.{0,40}"
        r"(?:ci-dessus|qui précède|(?:réponse|proposition|option|choix)s? précédent)",
    ),
    de=(
        "oben|obig|vorherig|genannt",
        r"\b(?:alle|keine?|nichts|beide)[rs]? (?:de[rs] |von de[nm] )?"
        r"(?:oben ?(?:genannt|stehend|aufgeführt)|obig|vorherigen antwort|vorgenannt)",
    ),
    pt=(
        r"anteriores|acima|n\.d",
        r"\b(?:tod[ao]s|nenhuma?|ambas) (?:d?[ao]s )?(?:(?:alternativas|opções|respostas|itens) )?"
        r"(?:anteriores|acima)\b",
        r"^n\.d\.a\.?$",
    ),
    id=(
        "atas",
        r"\b(?:semua|tidak (?:ada|satu ?pun)|bukan salah satu)"
        r"(?: (?:jawaban|pilihan|opsi|yang|dari|benar|disebutkan)){0,3} di ?atas(?:\W*$| benar| salah)",
    ),
    mi=(
        "runga",
        r"(?:katoa|kāore|kore).{0,30}\b(?:o|i|kei) runga (?:ake )?nei",
        r"^(?:te |ngā mea )?katoa (?:o|i|kei) runga(?: ake)?\W*$",
    ),
    hi=("उपर|ऊपर", "(?:उपरोक्त|उपर्युक्त|ऊपर (?:के|दिए गए)) (?:सभी|दोनों|में से|कोई|सब)"),
    si=("ඉහත", "ඉහත (?:සඳහන් )?(?:සියල්ල|සියලු|කිසිව|දෙකම)"),
    th=(
        "ข้าง|กล่าวมา",
        "(?:ทุกข้อ|ทั้งหมด|ไม่มีข้อใด).{0,12}(?:ข้างต้น|ข้างบน|ที่กล่าวมา)",
        "(?:ข้างต้น|ที่กล่าวมา).{0,6}(?:ทั้งหมด|ทุกข้อ)",
    ),
    zh=(
        "上",
        "^(?:以上|上述)(?:选项|答案|说法|各项|[二两三四]项|[三两]者)?(?:都|均|皆|全|所有)",
    ),
    ja=("上", "上記の?(?:すべて|全て|いずれ|どれ|全部|両方)", "^(?:以上|上)の?(?:すべて|全て|いずれ)"),
    ar=(
        "سبق|ذكر|السابق",
        r"(?:كل|جميع|شيء|ليس|لا|غير).{0,8}ما (?:سبق|ذكر)\b",
        "(?:جميع|كل) (?:ال[اإ]جابات|الخيارات) السابق",
    ),
    am=(
        "ከላይ",
        "ከላይ (?:ያሉት|[የከ]ተጠቀሱት|[የከ]ተዘረዘሩት|ካሉት).{0,10}(?:ሁሉ|በሙሉ|አንዳቸውም|የለም)",
        "ሁሉም ከላይ",
    ),
)

PASSAGE = Phrases(
    en=(
        "passage|text|article|paragraph|excerpt|extract|according|above|earlier|question",
        r"\b(?:according to|based on|in|from) (?:the|this) (?:above |given |preceding )?"
        r"(?:passage|text|article|paragraph|excerpt|extract)\b(?! (?:of|from|on|by|called)\b)",
        r"according to the (?:author|source|writer|blog)\b(?! of\b)",
        r"\bthe (?:passage|text|article) (?:above|says?|states?|mentions?|describes?|suggests?)\b",
        r"\b(?:mentioned|described|stated) (?:above|earlier)|\b(?:previous|preceding) question",
    ),
    fr=(
        "texte|passage|article|extrait|paragraphe|question",
        r"\b(?:selon|d['’]après|dans) (?:le |ce |cet |l['’])(?:texte|passage|article|extrait|paragraphe)\b"
        r"(?! (?:d[eu]s?\b|d['’]|[0-9]))",
        "question précédente",
    ),
    de=(
        "text|abschnitt|artikel|frage",
        r"\b(?:laut|gemäss|nach|im|in diesem) (?:dem |des )?(?:obigen )?"
        r"(?:text|textes|abschnitt|textabschnitt|artikel)\b(?! (?:de[rs]|von|[0-9]+)\b)",
        "dem text zufolge|vorherigen frage",
    ),
    pt=(
        "texto|trecho|artigo|passagem|questão",
        r"\b(?:segundo [oa]|de acordo com [oa]|conforme [oa]|com base n[oa]|no|neste|nesse) "
        r"(?:texto|trecho|artigo|passagem)\b(?! (?:d[eoa]s?|[0-9]+)\b)",
        "questão anterior",
    ),
    id=(
        "teks|bacaan|paragraf|artikel|kutipan|wacana",
        r"\b(?:menurut|berdasarkan) (?:teks|bacaan|paragraf|artikel|kutipan|wacana)\b",
        r"\b(?:teks|bacaan|paragraf|kutipan) (?:di atas|tersebut)",
    ),
    mi=("tuhinga|kōwae|pānuitanga", r"\b(?:e ai ki|i roto i) (?:te|tēnei) (?:tuhinga|kōwae|pānuitanga)\b"),
    hi=(
        "गद्यांश|च्छेद|पाठ|लेख",
        "(?:^| )(?:गद्यांश|अनुच्छेद|परिच्छेद|पाठ|लेख) के (?:अनुसार|आधार)|गद्यांश में",
    ),
    si=("ඡේදය|පාඨය|ලිපිය", "(?:ඡේදයට|පාඨයට|ලිපියට) අනුව|ඡේදයේ"),
    th=(
        "ความ|เรื่อง|บทอ่าน|ย่อหน้า",
        "(?:จาก|ตาม)(?:บทความ|ข้อความ|บทอ่าน|ย่อหน้า)|(?:ข้อความ|บทความ|เนื้อเรื่อง)ข้างต้น",
    ),
    zh=(
        "文|材料|段落",
        r"(?:根据|依据|结合|(?<![^\W请])据)(?:上述|以上|这篇|这段|该)?(?:短文|文章|材料|上文|原文|本文|文本|段落)",
        "^(?:文中|上文)|文中(?:提到|所述)",
    ),
    ja=(
        "文|記事|テキスト|前の",
        "(?<![日基])本文(?:に|中|の|で)|(?:文章|記事|テキスト)によ(?:ると|れば)|上記の文|^前の(?:問題|質問)",
    ),
    ar=(
        "نص|فقرة|مقال|مقطع|قطعة",
        r"(?:وفقا لل|طبقا لل|حسب ال)(?:نص|فقرة|مقال|مقطع)\b",
        r"(?:على|في|من) ال(?:نص|فقرة|مقال|قطعة)(?: السابق| ?[،,؟:]|$)",
    ),
    am=("ምንባቡ|ፉ|አንቀጹ", "(?:በ|እንደ ?)(?:ምንባቡ|[ጽፅ][ሑሁ]ፉ|አንቀጹ)"),
)

PICTURE = Phrases(
    en=(
        "picture|image|photo",
        r"\b(?:in|from|on|at) (?:the|this) (?:above |following )?"
        r"(?:picture|image|photo|photograph)\b(?! of\b)",
        r"\bpictured (?:here|above|below)",
    ),
    fr=("image|photo", r"\b(?:sur|dans) (?:l['’]|la |cette )(?:image|photo|photographie)\b(?! d[eu'’])"),
    de=("bild|foto", r"\b(?:auf dem|auf diesem|im|in diesem) (?:bild|foto)\b(?! (?:de[rs]|von)\b)"),
    pt=("imagem|foto", r"\b(?:na|nesta|nessa) (?:imagem|foto|fotografia)\b(?! d[eoa]s?\b)"),
    id=("gambar|foto", r"\b(?:pada|dalam|di) (?:gambar|foto)\b"),
    mi=("pikitia|whakaahua", r"\b(?:i|kei) (?:roto i )?(?:te|tēnei) (?:pikitia|whakaahua)\b"),
    hi=(" में", "(?:^| )(?:चित्र|तस्वीर|छवि|फ़?ोटो) में"),
    si=("යේ", "(?:^| )(?:පින්තූරයේ|ඡායාරූපයේ|රූපයේ)"),
    th=("ภาพ|รูป", "(?:ใน|จาก)(?:รูปภาพ|ภาพ|รูป)(?:นี้|ข้างต้น|คือ|เป็น| |$)"),
    zh=("图|照片", "(?<![地版蓝意试企构])图中|图片中|照片中|如图|[下读]图|(?<![以面])上图"),
    ja=("写真|画像", "(?:この|次の|上の|下の)(?:写真|画像)|^(?:写真|画像)(?:の|に)"),
    ar=("الصورة", "في (?:هذه )?الصورة"),
    am=("በ", "በ(?:ምስሉ|[ሥስ]ዕሉ|ፎቶው)"),
)
