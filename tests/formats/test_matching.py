"""The pairs are model-written."""

import pytest

from annotation.core.answer_matching import matches

SAME = """
en | Ankle bells | “ankle-bells”.
en | The Gambia | **gambia**
en | U.S.A. | usa
en | 1,500 | 1500
en | 1947 | "1947".
en | 5 km | 5km
en | -5 | −5
en | 50% | 50 %
en | O'Neill | o’neill
de | 1.500 | 1500
de | 3,5 | 3.5
fr | 1 500 | 1500
fr | Opéra | OPÉRA !
tr | İzmir | izmir
el | χορός | ΧΟΡΌΣ
hi | १९४७ | 1947
hi | 1,00,000 | 100000
hi | घुँघरू | घुँघरू।
ar | تَنُّورَة | تنـورة
ar | أسوان | اسوان
ar | ٣٫٥ | 3.5
th | โขน ไทย | โขนไทย
th | แสง | เเสง
th | รำ | รํา
ja | カブキ | 「かぶき」。
ja | カブキ | ｶﾌﾞｷ
zh | 京剧 | 《京剧》
zh | １２ | 12
si | සත්‍ය | සත්ය
am | እስክስታ | እስክስታ።
am | እስክስታ | **እስክስታ**።
hi | कथक | **कथक**।
hi | कथक | कथक|
hi | 1947 | “१९४७”।
ja | 歌舞伎 | **歌舞伎**。
ja | ビール | ビ-ル
ja | 1〜2 | 1～2
th | น้ำ | นำ้
ml | അവൻ | അവന്\u200d
bn | উৎসব | উত্\u200dসব
he | ג׳אז | ג'אז
haw | ʻukulele | 'ukulele
en | Hawaiʻi | Hawai'i
en | İzmir | izmir
en | F♯ | F#
en | M. S. Subbulakshmi | M.S. Subbulakshmi
en | (1+2)*3 | (1 + 2) * 3
"""
DIFFERENT = """
en | Kathak | Kathakali
en | Kathak | not Kathak
en | Kathak | Kathak or Odissi
en | therapist | the rapist
en | were | we're
en | 5 | -5
en | 5 | .5
en | -0.5 | 0.5
en | $5 | -$5
en | 15 | 1.5
en | 12 | 1-2
en | 12 | 1/2
en | 12 | 1 2
en | 1500 | 1.500
en | 102 | 10²
en | 11/2 | 1½
en | 50 | 50%
en | 5' | 5"
en | C | C#
en | C | C++
en | AB | AB-
en | x y | x-y=0
en | ? | !
de | 1500 | 1,500
de | Maße | Masse
de | schon | schön
fr | côte | côté
mi | keke | kēkē
tr | sık | SİK
hi | कल | काल
hi | दिन | दीन
hi | हंस | हँस
hi | फन | फ़न
si | කල | කාල
th | ขาว | ข้าว
th | ไม่ | ไม้
ja | かき | かぎ
ja | はん | ぱん
ja | ビル | ビール
zh | 京剧 | 不是京剧
ar | عِلم | عَلَم
ar | أمام | إمام
ar | على | علي
en | (1+2)*3 | 1+2*3
en | 5-(2-1) | 5-2-1
en | [0, 1] | (0, 1)
en | x | -x
en | ½ | -½
en | √2 | -√2
zh | 十二 | 十、二
zh | 二三 | 二-三
ja | ビル | ビ-ル
ml | അവന് | അവന്\u200d
haw | ai | 'ai
uz | tog | togʻ
"""


def pairs(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("language", "one", "other"), pairs(SAME))
def test_ways_of_typing_one_answer_match(language, one, other):
    assert matches(one, [other], language) and matches(other, [one], language)


@pytest.mark.parametrize(("language", "one", "other"), pairs(DIFFERENT))
def test_different_answers_never_match(language, one, other):
    assert not matches(one, [other], language) and not matches(other, [one], language)


def test_nothing_matches_an_empty_answer():
    assert not matches(" ", ["", "Kathak"], "en")
