"""Model-written items for these tests."""

import io
from dataclasses import replace

from PIL import Image, ImageDraw

from annotation.core.records import Record, SourceInfo, Wording
from evaluation.protocol import Limits, Outcome, ask, questions_for
from evaluation.scores import Answer

DANCES = ["Garba", "Odissi", "Bihu", "Kathak"]
COLOURS = ["red", "green", "blue", "yellow"]
QUICK = Limits(first_backoff=0.005)


def record(id="1", *, key=2, source="", image="", language="hi", **tags):
    return Record(
        id=str(id),
        country="IN",
        continent="Asia",
        language=language,
        native=Wording("असम का नृत्य कौन सा है?", ["गरबा", "ओडिसी", "बिहू", "कथक"]),
        english=Wording(f"Which dance comes from Assam? ({id})", DANCES),
        answer_index=key,
        tags=tags,
        image=image,
        source=SourceInfo(id=source) if source else None,
    )


def questions(count, **fields):
    return questions_for([record(n, **fields) for n in range(count)], images=True, languages=["en"])


def circle(colour):
    image, stream = Image.new("RGB", (256, 256), "white"), io.BytesIO()
    ImageDraw.Draw(image).ellipse((40, 40, 216, 216), fill=colour)
    image.save(stream, "png")
    return stream.getvalue()


def ask_one(provider, max_tokens=256, **fields):
    [prediction] = ask(
        provider, [replace(*questions(1, **fields), max_tokens=max_tokens)], QUICK, read_image=circle
    )
    return prediction


def answer(item, option, model="m", language="en", variant="plain"):
    return Answer(model, item, language, Outcome.ANSWERED, option, variant)
