"""What teams call the formats, and the columns of a typed key. Model-written."""

from annotation.core.answer_formats import FORMATS, KEY_TEXTS, Format
from annotation.files.layout.headings import LONGEST, Heading, with_language
from annotation.files.layout.words import name_key, name_keys, words

TYPED = tuple(text.name for text in KEY_TEXTS)
_COLUMNS = {
    "accepted": """
        accepted, accepted answer, accepted answers, acceptable answers, alias, aliases, answer aliases,
        alternative answers, alternate answers, other answers, also accept, synonyms, variants,
        answer variants, gold answers, golden answers, short answer, short answers, réponses acceptées,
        respostas aceitas, akzeptierte Antworten, 可接受答案, 別解, स्वीकार्य उत्तर, الإجابات المقبولة""",
    "reference": """
        reference answer, model answer, sample answer, ideal answer, long answer, réponse modèle,
        Musterlösung, Musterantwort, resposta modelo, 模範解答, आदर्श उत्तर, الإجابة النموذجية""",
    "points": """
        points, key points, marking points, required points, rubric, mark scheme, marking scheme, points clés,
        Kernpunkte, pontos-chave, 要点, 得分点, मुख्य बिंदु""",
    "format": "format, answer format, question format, answer type, question type, item type, type",
}
_FORMATS = {
    "choice": """
        choice, multiple choice, single choice, mc, mcq, qcm, múltipla escolha, pilihan ganda, 选择题, 单选题,
        बहुविकल्पीय, اختيار من متعدد, ปรนัย""",
    "true_false": """
        true false, true or false, tf, boolean, bool, yes no, vrai faux, vrai ou faux, wahr falsch,
        richtig falsch, verdadeiro ou falso, benar salah, 判断题, 正誤, सही गलत, सत्य असत्य, صح أو خطأ, ถูกผิด""",
    "short_answer": """
        short, short answer, sa, saq, fill in the blank, réponse courte, Kurzantwort, resposta curta,
        isian singkat, 填空题, 短答, लघु उत्तर, إجابة قصيرة""",
    "long_answer": """
        long, long answer, essay, laq, réponse longue, resposta longa, esai, uraian, 论述题, 論述, दीर्घ उत्तर,
        مقالي""",
}
_FIELDS = {key: field for field, names in _COLUMNS.items() for key in name_keys(names)}
_BY_NAME = {key: FORMATS[code] for code, names in _FORMATS.items() for key in name_keys(names)}


def format_named(cell: str) -> Format | None:
    return FORMATS.get(cell) or (_BY_NAME.get(name_key(cell)) if 0 < len(cell) <= LONGEST else None)


def typed_heading(text: str, *, bare_reference: bool = False) -> Heading:
    """By itself, "reference" more often names a source."""

    def named(parts: list[str]) -> Heading | None:
        key = "".join(parts)
        field = "reference" if bare_reference and key == "reference" else _FIELDS.get(key)
        return Heading(field) if field else None

    parts = words(text) if len(text) <= LONGEST else []
    return named(parts) or with_language(parts, named, TYPED) or Heading()
