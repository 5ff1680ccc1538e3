import re
from pathlib import Path

from django.conf import settings

TEMPLATES = Path(settings.TEMPLATES[0]["DIRS"][0])
# The first three classes keep white space, and in the last it would widen the gap after the dot.
OPENS_WITH_SPACE = re.compile(
    r'class="(?:[^"]* )?(?:typed|stem|passage|state)(?: [^"]*)?"[^>]*>\s+(?!\s|</)',
)


def test_no_line_is_broken_where_the_break_would_show():
    assert OPENS_WITH_SPACE.search('<p class="help typed" dir="auto">\n  {{ note }}\n</p>')
    assert [path for path in TEMPLATES.rglob("*.html") if OPENS_WITH_SPACE.search(path.read_text())] == []


def test_a_page_loses_the_indentation_of_its_template_and_keeps_what_was_typed(world):
    item = world.draft(explanation_en="Bells:\n    tied on")
    page = world.browser(world.annotator).get(f"/p/dance/write/{item.public_id}/").text
    assert "Bells:\n    tied on</textarea>" in page
    assert page.count("\n  ") == 1
