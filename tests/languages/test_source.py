"""A fault in the code that a page shows only sometimes."""

import subprocess
import sys

IMPORTING = """
import importlib, pathlib, traceback
import django
from django.utils import translation

django.setup()

def report(*words):
    *_, at = (frame for frame in traceback.extract_stack() if frame.name == "<module>")
    if "site-packages" not in at.filename:
        print(at.filename, at.lineno, words)
    return words[0]

translation._trans.gettext = translation._trans.ngettext = translation._trans.pgettext = report
for app in ("annotation", "review", "exports", "evaluation", "nrityam"):
    for path in pathlib.Path(app).rglob("*.py"):
        if "gettext" in path.read_text():
            importlib.import_module(".".join(path.with_suffix("").parts))
translation.gettext("The end")
"""


def test_no_message_is_worded_on_import():
    """It would stay for good in the language of whoever asked for a page first."""
    done = subprocess.run([sys.executable, "-c", IMPORTING], capture_output=True, text=True, check=True)
    assert [line for line in done.stdout.splitlines() if "The end" not in line] == []
    assert "The end" in done.stdout
