import json

from annotation.models import Item
from evaluation.runs import stored
from tests.evaluation.making import evaluated, released


def test_a_prediction_has_the_external_id_that_its_release_froze(world, model_server):
    release = released(
        world, [{"id": "bells-17", "checked by": "second-reader"}, {}], extra_columns=["checked by"]
    )
    Item.objects.update(external_id="renamed")
    lines = list(stored.lines(evaluated(world, release, model_server)))
    assert {json.loads(line)["external_id"] for line in lines} == {"bells-17", None}
    assert b"second-reader" not in b"".join(lines)
