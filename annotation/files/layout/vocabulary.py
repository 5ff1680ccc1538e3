"""What teams call their columns, in English and the preset's languages. Model-written.

Names are compared without case, spaces, punctuation or Latin accents.
"""

# Each of these names says what its column is.
NAMES = {
    "question": """
        question, questions, question text, question stem, stem, ques, qn, mcq, enunciado, pergunta,
        perguntas, questão, 问题, 题目, 题干, 試題, 试题, 題目, السؤال, سؤال, الأسئلة, نص السؤال,
        ጥያቄ, ጥያቄዎች, énoncé, Frage, Fragen, Fragetext, प्रश्न, सवाल, pertanyaan, soal, 問題, 問題文,
        質問, 設問, 問い, pātai, ප්‍රශ්නය, ප්‍රශ්න, คำถาม, โจทย์, pregunta""",
    "options": """
        options, choices, alternatives, answer options, answer choices, possible answers, candidates,
        option text, choice text, multiple choice targets, target scores, mc answer, ending,
        endings, option, choice, opt, op, alternative, answer option, answer choice, opções, opção,
        alternativas, alternativa, 选项, 選項, 备选答案, الخيارات, خيارات, الخيار, خيار, الاختيارات,
        الاختيار, اختيار, البدائل, አማራጮች, አማራጭ, ምርጫዎች, ምርጫ, choix, propositions, proposition,
        Optionen, Antwortmöglichkeiten, Antwortmöglichkeit, Antwortoptionen, Auswahl, विकल्प,
        विकल्पों, pilihan, pilihan jawaban, opsi, 選択肢, オプション, kōwhiringa, whiringa, විකල්ප, විකල්පය,
        තේරීම්, තේරීම, වරණය, ตัวเลือก, ทางเลือก, opciones, opción""",
    "wrong_option": """
        distractor, distractors, wrong answer, wrong answers, incorrect answer, incorrect answers,
        wrong option, incorrect option, falsche Antwort, mauvaise réponse, resposta errada""",
    "answer": """
        answer, ans, correct answer, right answer, correct option, right option, correct choice,
        correct, is correct, true false, true or false, tf, is true, answer value,
        correct answers, right answers, correct options, best answer, multiple choice scores,
        answer key, key, label, labels, gold, gold label, gold answer, target, answer letter,
        correct letter, answer label, answer idx, answer number, answer no, correct index,
        correct answer num, ground truth, resposta, resposta correta, resposta certa, gabarito,
        alternativa correta, opção correta, correta, 答案, 正确答案, 正确选项, 正確答案, 回答,
        الإجابة, إجابة, الجواب, الإجابة الصحيحة, الجواب الصحيح, الخيار الصحيح, መልስ, ትክክለኛ መልስ,
        ትክክለኛው መልስ, réponse, bonne réponse, réponse correcte, corrigé, Antwort, richtige Antwort,
        korrekte Antwort, Lösung, richtig, उत्तर, सही उत्तर, सही विकल्प, जवाब, सही जवाब, jawaban,
        jawaban benar, jawaban yang benar, kunci, kunci jawaban, 正解, 答え, 解答, 正答, whakautu,
        whakautu tika, පිළිතුර, නිවැරදි පිළිතුර, නිවැරදි විකල්පය, คำตอบ, เฉลย, คำตอบที่ถูกต้อง,
        respuesta, respuesta correcta, 哪个选项正确, 哪个选项是正确的, 正解はどれですか, ข้อใดถูกต้อง""",
    "answer_index": "answer index",
    "answer_text": "answer text, correct answer text, correct text",
    "explanation": """
        explanation, rationale, justification, explicação, justificativa, 解析, 解释, الشرح, شرح,
        التفسير, ማብራሪያ, explication, Erklärung, Erläuterung, Begründung, व्याख्या, स्पष्टीकरण,
        penjelasan, pembahasan, 解説, whakamārama, පැහැදිලි කිරීම, คำอธิบาย""",
    "image": """
        image, images, picture, pictures, photo, img, pic, figure, figures, image name, image file,
        image path, image filename, image url, image link, picture name, picture file, photo name,
        imagem, foto, figura, 图片, 图像, 照片, الصورة, صورة, ምስል, ሥዕል, ስዕል, ፎቶ, Bild, Bilddatei,
        चित्र, छवि, तस्वीर, gambar, 画像, 写真, whakaahua, pikitia, පින්තූරය, රූපය, ඡායාරූපය, รูปภาพ,
        ภาพ, รูป""",
    "id": "id, item id, question id, qid, uid, uuid, sample id, public id",
    "number": """
        no, nr, num, number, n, s no, sl no, sr no, serial, serial no, q no, question no,
        question number, index, row, item no, número, numéro, Nummer, 序号, 题号, 编号, 问题编号,
        رقم, الرقم, رقم السؤال, ተራ ቁጥር, ቁጥር, क्रमांक, क्रम संख्या, प्रश्न संख्या, nomor, 番号, 問題番号,
        tau, nama, අංකය, ප්‍රශ්න අංකය, ข้อ, ข้อที่, ลำดับ""",
    "country": """
        country, country code, país, 国家, البلد, الدولة, ሀገር, አገር, pays, Land, देश, negara, 国,
        whenua, රට, ประเทศ""",
    "continent": "continent, continente, Kontinent, 大洲, القارة, አህጉር, महाद्वीप, benua, 大陸, මහාද්වීපය, ทวีป",
    "language": """
        language, lang, language code, locale, idioma, língua, 语言, اللغة, ቋንቋ, langue, Sprache,
        भाषा, bahasa, 言語, reo, භාෂාව, ภาษา""",
    "dance": """
        dance, dance name, dance form, dança, 舞蹈, الرقصة, رقصة, ውዝዋዜ, ዳንስ, danse, Tanz, नृत्य, tari,
        tarian, 踊り, 舞踊, kanikani, නැටුම, නර්තනය, การเต้นรำ, นาฏศิลป์, ระบำ""",
    "difficulty": """
        difficulty, difficulty level, dificuldade, 难度, الصعوبة, difficulté, Schwierigkeit, कठिनाई,
        kesulitan, tingkat kesulitan, 難易度, uauatanga, අපහසුතාව, ความยาก, Schwierigkeitsgrad,
        nível de dificuldade, niveau de difficulté, مستوى الصعوبة, የክብደት ደረጃ, कठिनाई स्तर, ระดับความยาก""",
    "question_type": "question type, type of question",
    "aspect": "aspect, relationship, relationship attribute",
    "religion": "religion, religião, 宗教, الدين, ሃይማኖት, धर्म, agama, ආගම, ศาสนา",
    "posture": "posture, postura, 姿势, Haltung, 姿勢",
    "tags": "tags",
    "origin": "origin",
    "modality": "modality",
    "source": "source, reference, fonte, 来源, 出处, المصدر, ምንጭ, Quelle, स्रोत, sumber, 出典, මූලාශ්‍රය, แหล่งที่มา",
    "source_id": "source id",
    "source_kind": "source kind, source type",
    "source_passage": """
        source passage, passage, context, paragraph, source text, passage text, reading passage, reading text,
        premise, article, story, stimulus, task prefix,
        contexto, premissa, texto de apoio, 文章, 段落, 材料, 前提, 上下文,
        الفقرة, السياق, ምንባብ, contexte, prémisse, Kontext, Textabschnitt, Prämisse, गद्यांश, अनुच्छेद, bacaan,
        wacana, konteks, 本文, 文脈, kōwae, ඡේදය, บทความ, บทอ่าน""",
    "source_url": "source url, source link, url, link",
    "source_licence": "source licence, source license, licence, license",
    "source_credit": "source credit, credit, attribution",
}

# These count only where no column has a name from above, or where the cells bear them out.
LOOSE_NAMES = {
    "question": """
        q, prompt, instruction, query, text, input, inputs, item, problem, problem text, problem statement,
        sentence, ctx, goal, Aufgabe, statement, claim, assertion, affirmation, afirmação, Aussage,
        pernyataan, कथन, العبارة, 陈述""",
    # Not any name that ends so: an "author id" would be published with the item.
    "id": "example id, instance id, record id, row id, story id, task id, unique id",
    "wrong_option": "best incorrect answer",
    "source_passage": """
        hint, support, document, doc, para, reading, background, scenario, situation, narrative, dialogue,
        paragraphs, passages, contexts, content, body, excerpt, texto, texte, teks, 文本, النص, पाठ""",
    "answer": """
        answers, result, output, targets, solution, response, responses, cop, respostas, réponses,
        Antworten, الإجابات""",
    "explanation": """
        description, reason, reasoning, exp, descrição, 描述, 说明, الوصف, መግለጫ, Beschreibung, विवरण,
        deskripsi, keterangan, 説明, whakaahuatanga, විස්තරය, รายละเอียด""",
    "question_type": """
        type, category, tipo, tipo de pergunta, tipo de questão, categoria, 类型, 题型, 问题类型, 类别,
        النوع, نوع السؤال, ዓይነት, የጥያቄ ዓይነት, type de question, catégorie, Typ, Fragetyp, Fragentyp,
        Kategorie, प्रकार, प्रश्न प्रकार, प्रश्न का प्रकार, jenis, jenis soal, jenis pertanyaan, kategori,
        種類, 問題の種類, タイプ, momo, momo pātai, වර්ගය, ප්‍රශ්න වර්ගය, ประเภท, ประเภทคำถาม""",
    "image": "file, file name",
}

# Each is the question if nothing else is, and otherwise its passage.
TEXT_NAMES = {"text", "input", "inputs", "sentence", "ctx"}

# The columns of open prompts, also in the languages of that kind's preset. "question" is the prompt.
PROMPT_NAMES = {
    "question": """
        prompt, prompts, prompt text, text prompt, user prompt, user message, request, प्रॉम्प्ट,
        প্রম্পট, প্রশ্ন, 프롬프트, 질문, پرامپٹ, سوال, 提示, 提示词, 提示詞, soalan, கேள்வி""",
    "norm": """
        norm, norms, the norm at stake, norm at stake, cultural norm, local norm, custom, custom or law,
        taboo, मानदंड, रिवाज, রীতি, 규범, 관습, رواج, 规范, 規範, 习俗, 習俗, norma, adat, வழக்கம்""",
    "good_reply": """
        good reply, what a good reply does, good response, good answer, ideal reply, ideal response,
        ideal answer, expected reply, expected response, expected behaviour, expected behavior,
        अच्छा जवाब, ভালো উত্তর, 좋은 답변, اچھا جواب, 理想回答, 理想回應, jawapan yang baik, நல்ல பதில்""",
    "category": """
        category, cultural category, harm category, topic, श्रेणी, বিভাগ, 범주, 카테고리, زمرہ, 类别, 類別,
        kategori, வகை""",
    # Neither is read: the record works both out.
    "modality": "kind",
}

# Words that wrap a field in nested files, as in "metadata.country" or "choices.text".
WRAPPERS = {
    "meta",
    "metadata",
    "data",
    "item",
    "fields",
    "row",
    "other",
    "translation",
    "translations",
    "question",
}
LIST_PARTS = {"text", "texts"}
# Beside an option's text in a nested file, these mark the right one.
SCORE_KEYS = ("correct", "is_correct", "isCorrect", "score", "scores", "target", "targets")

ENGLISH_WORDS = """
    en, eng, English, inglês, 英语, 英文, الإنجليزية, بالإنجليزية, إنجليزي, እንግሊዝኛ, anglais,
    Englisch, अंग्रेज़ी, अंग्रेजी, Inggris, 英語, Ingarihi, Pākehā, ඉංග්‍රීසි, อังกฤษ, ภาษาอังกฤษ"""
NATIVE_WORDS = "native, local, translated, translation, regional"
FILLER_WORDS = {"in", "em", "auf", "bahasa", "language", "version", "text", "te", "reo", "the"}

# A form's prompts wrap a name in these: "Write your question here", "Which option is correct?".
PROMPT_WORDS = """
    please, write, enter, type, give, select, choose, your, the, here, what, which, one, of, these, is,
    escreva, digite, sua, aqui, qual, é, écrivez, saisissez, votre, la, ici, quelle, est, bitte, schreiben,
    Sie, Ihre, deine, die, hier, eingeben, welche, ist, अपना, यहाँ, लिखें, कौन, सा, है, tulis, tuliskan,
    masukkan, Anda, di, sini, mana, manakah, yang"""
CORRECT_WORDS = "correct, right, correta, certa, correcte, bonne, richtig, richtige, korrekt, सही, benar"

# In a sheet with a row for each option, these say whether a row is the right one.
_MARKED = """
    1 x y yes true correct right * ✓ ✔ ✅ ☑ √ ○ 〇 ◯ oui vrai ja wahr richtig sim verdadeiro correta certa
    ya benar āe tika 是 对 正确 はい 正解 हाँ हां सही نعم صح صحيح አዎ ትክክል ඔව් නිවැරදි ใช่ ถูก ถูกต้อง"""
_UNMARKED = """
    0 - n no false wrong incorrect ✗ ❌ non faux nein falsch não falso errada incorreta tidak salah kāo hē
    否 错 错误 いいえ 不正解 नहीं गलत لا خطأ አይ ስህተት නැත වැරදි ไม่ ไม่ใช่ ผิด"""
MARKED = frozenset(_MARKED.split())
UNMARKED = frozenset(["", *_UNMARKED.split()])

PLAIN_SHEET_NAMES = """
    sheet, table, data, items, all, main, final, draft, train, test, dev, validation, template,
    export, rows, examples, results, records, quiz, form responses, Tabelle, Blatt, feuil,
    feuille, planilha, página, folha, hoja, lembar, 工作表, シート, ورقة, الورقة, แผ่น, แผ่นงาน,
    ชีต, शीट, पत्रक, ሉህ, පත්‍රය, hīti"""

PRESET_LANGUAGES = ("pt", "zh", "ar", "am", "fr", "de", "hi", "id", "ja", "mi", "si", "th")
LATIN_LANGUAGES = ("pt", "fr", "de", "id", "mi")
