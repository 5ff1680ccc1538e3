"""Where an imported row's id and extra columns go, and where they never do. The text is model-written."""

import json

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from annotation.core.errors import Conflict
from annotation.files import read_file
from annotation.importing import batches
from annotation.models import Draft, Item
from exports.exporting import write_export
from exports.releases.publishing import publish_release
from exports.takedowns.taking_down import take_down
from tests.annotation import test_importing as importing
from tests.exports.making import built, every_byte, imported, read_lines, records, sourced, unpacked
from tests.world import question

OWN = {"id": "bells-17", "year": "Y1999", "checked by": "secret-checker"}
EXTRA = {"checked by": "secret-checker", "year": "Y1999"}


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_they_are_searched_shown_and_exported(world, tmp_path, format):
    imported(world, [OWN, {}])
    (found,) = world.api(world.admin).get(f"/api/projects/{world.slug}/items/?q=bells-17").json()["results"]
    assert (found["external_id"], found["extra"]) == ("bells-17", EXTRA)
    write_export(world.project, "all", tmp_path / "out", format, lambda done, total: None)
    again = [(row.record.external_id, row.record.extra) for row in read_file(tmp_path / "out").rows]
    assert again == [("bells-17", EXTRA), ("", {})]


def test_a_file_with_two_columns_of_ids_loses_neither(world):
    items = imported(world, [{"id": "row-1", "external_id": "bells-17"}, {"id": "row-2"}])
    kept = [(item.external_id, item.draft.extra) for item in items]
    assert kept == [("bells-17", {"id": "row-1"}), ("row-2", {})]


def test_the_api_says_that_it_does_not_write_them(world):
    body = question(locale="IN-hi", external_id="k1", extra={"year": "1999"})
    made = world.api(world.admin).post(f"/api/projects/{world.slug}/items/", body, format="json").json()
    assert (made["external_id"], made["ignored"]) == (None, ["external_id", "extra"])


def test_a_validator_sees_neither_before_answering_and_never_the_extra_columns(world):
    importing.imported(world, importing.lines(question(1, **OWN)), author=world.annotator)
    api, browser = world.api(world.validator), world.browser(world.validator)
    claim = api.post(f"/api/projects/{world.slug}/claims/", {"stage": "validation"}, format="json")
    item = Item.objects.get()
    addresses = [f"/claims/{claim.json()['id']}/", f"/api/items/{item.public_id}/"]
    addresses += [reverse("item", args=[item.public_id]), reverse("items", args=[world.slug])]

    def seen():
        return claim.content + b"".join(browser.get(address).content for address in addresses)

    assert b"Kathak dancers" in seen()
    assert b"secret" not in seen() and b"bells-17" not in seen()
    world.review(reviewer=world.validator)
    assert b"secret" not in seen()
    assert b"secret-checker" in world.browser(world.admin).get(addresses[2]).content


def test_a_release_holds_only_the_named_columns_and_its_public_variant_none(world, tmp_path):
    imported(world, [OWN | {"id": f"bells-{n}", "source": sourced(n)} for n in range(4)])
    with pytest.raises(ValidationError, match="“yaer”"):
        built(world, extra_columns=["yaer"])
    release = built(world, extra_columns=["year"], withhold_keys=True, dev_percent=50)
    full, public = (unpacked(release, tmp_path / name, name) for name in ("full", "public"))
    assert read_lines(full / "items.jsonl")[0]["extra"] == {"year": "Y1999"}
    assert b"extra.year" in (full / "items.csv").read_bytes() and b"secret" not in every_byte(full)
    assert b"bells-3" in every_byte(public) and b"Y1999" not in every_byte(public)


def test_no_extra_column_is_released_unasked_or_published(world, tmp_path):
    imported(world, [OWN])
    assert b"Y1999" not in every_byte(unpacked(built(world), tmp_path / "plain"))
    with pytest.raises(Conflict, match="never published: year"):
        publish_release(world.admin, built(world, "v2", extra_columns=["year"]), True)


@pytest.mark.parametrize("kind", ["question", "passage", "image"])
def test_a_takedown_erases_them(world, kind):
    (item, _other) = imported(world, [OWN | {"source": sourced(1), "image": "a.png"}, {}], pictures=["a.png"])
    release = built(world, extra_columns=["year"], omit_passages=True)
    take_down(world.admin, world.project, kind, item.public_id, "A court order.")
    assert Draft.objects.get(item=item).extra == {}
    assert "Y1999" not in json.dumps(records(release))


def test_a_tag_is_made_from_a_column_only_when_the_rows_are_stored(world):
    batch = importing.prepared(world, importing.lines(question(1, विषय="ताल")))
    (sheet,) = batches.sheets(batch)
    mapping = sheet.mapping | {"roles": [*sheet.mapping["roles"][:-1], "new_tag"]}
    batch = batches.adjust_batch(world.admin, batch, mappings={sheet.key: mapping})
    importing.run(batch, batches.check_batch)
    assert not world.project.axes.filter(label="विषय").exists()
    importing.run(batch)
    assert Item.objects.get().tags[world.project.axes.get(label="विषय").code] == "ताल"
