"""From opening an audit of an imported file to a corrected key."""

import json

from playwright.sync_api import expect

from tests.browser.studio import ADMIN, PHONE, check_screen, ready
from tests.world import question


def test_a_validator_on_a_phone_corrects_the_key_that_models_doubt(studio, tmp_path):
    site, project = studio.site, ("--project", studio.slug)
    rows = [question(n, id=f"q{n}", answer_index=3 if n == 5 else 1) for n in range(16)]
    (items := tmp_path / "items.jsonl").write_text("\n".join(map(json.dumps, rows)))
    site.run("import_items", items, *project, "--author", ADMIN, "--locale", "IN-hi", "--state", "approved")
    studio.api(ADMIN, "releases/", {"name": "v1"})
    models = {"big-lab/model-70b-instruct": "B", "نموذج": "B", "guesser": "A"}
    lines = [f"{model},q{n},{choice}" for model, choice in models.items() for n in range(16)]
    (answers := tmp_path / "answers.csv").write_text("\n".join(["model,external_id,choice", *lines]))
    site.run("import_predictions", answers, *project, "--release", "v1")
    admin = studio.open(ADMIN, "results/v1/suspects/")
    admin.get_by_role("button", name="Open an audit").click()
    expect(admin.get_by_role("button", name="Close the audit")).to_be_visible()

    page = studio.open("in-validator", viewport=PHONE)
    page.get_by_role("button", name="Audit the next question").click()
    expect(page.get_by_text("ankles? (5)")).to_be_visible()
    expect(page.get_by_text("Models agree")).to_have_count(0)
    ready(page)
    page.get_by_role("radio", name="Ghungroo").check()
    page.get_by_role("button", name="Confirm my answer").click()
    expect(page.get_by_text("Models agree on another option: 2 of 2")).to_be_visible()
    ready(page)
    check_screen(page, "audit-verdict")
    page.get_by_label("The author's answer is wrong").check()
    page.get_by_text("Correct the key or the text").click()
    page.get_by_label("The option that is right").select_option("B")
    page.get_by_role("button", name="It has a defect").click()
    expect(page.get_by_text("Marked as defective.")).to_be_visible()

    admin.goto(studio.url("results/v1/suspects/?decided=true"))
    expect(admin.get_by_text("Defective, by the audit")).to_be_visible()
    check_screen(admin, "audit-decided")
    admin.get_by_role("link", name="Its page").click()
    expect(admin.get_by_text("the agreed fix was applied")).to_be_visible()
    expect(admin.locator(".option.right").first).to_contain_text("Ghungroo")
