from playwright.sync_api import expect

from tests.browser.studio import PHONE, check_screen
from tests.world import PASSAGE, picture, question

WRITER = "in-annotator-1"


def upload(page, seed):
    file = {"name": "photo.png", "mimeType": "image/png", "buffer": picture(seed, (400, 300)).read()}
    page.locator('input[name="image"]').set_input_files(file)


def test_a_writer_mends_a_source_chooses_a_photo_by_its_thumbnail_and_removes_it(studio):
    source = studio.api(
        WRITER, "sources/", {"locale": "IN-hi", "passage": PASSAGE.replace("ankles", "ankels")}
    )
    studio.submitted(WRITER, question(source_id=source["id"]))
    page = studio.open(WRITER, f"/sources/{source['id']}/", viewport=PHONE)
    page.get_by_role("link", name="Correct its passage or picture").click()
    expect(page.get_by_text("1 item has been sent with this source")).to_be_visible()
    page.get_by_label("Passage").fill(PASSAGE)
    check_screen(page, "source-correct")
    page.get_by_role("button", name="Save the correction").click()
    expect(page.locator("#passage")).to_have_text(PASSAGE)

    page.goto(studio.url("sources/new/"))
    upload(page, "wrong")
    page.get_by_label("Kind of source").select_option("other")
    page.get_by_role("button", name="Add the source").click()
    page.get_by_role("link", name="Correct its passage or picture").click()
    wrong = page.locator(".picture img").get_attribute("src")
    upload(page, "right")
    page.get_by_role("button", name="Save the correction").click()
    expect(page.get_by_text("The source is corrected.")).to_be_visible()
    expect(page.locator(".picture img")).not_to_have_attribute("src", wrong)
    photo = page.url

    page.goto(studio.url(f"write/{studio.api(WRITER, 'items/', question(2))['id']}/"))
    page.get_by_text("Choose a source").click()
    page.locator(".source-choices .thumb").click()
    check_screen(page, "source-choices")
    page.get_by_role("button", name="Use this one").click()
    expect(page.locator(".picture")).to_be_visible()

    page.goto(f"{photo}correct/")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove the source").click()
    expect(page.locator(".row")).to_have_count(1)
    expect(page.locator(".row")).to_contain_text("ankles")
    expect(page.locator(".row")).to_contain_text("1 question")
