"""The package, installed outside the checkout. Its dependencies are borrowed from the running environment."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests import needs
from tests.installation import Installation

ROOT = Path(__file__).resolve().parents[2]
PIP = (sys.executable, "-m", "pip")
pytestmark = pytest.mark.packaging


def run(*command, cwd=None):
    return subprocess.run(list(map(str, command)), cwd=cwd, check=True, capture_output=True, text=True).stdout


def repository(folder):
    """The working tree's files, committed afresh."""
    git = needs.program("git")
    for name in run(git, "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = ("-c", "user.name=tests", "-c", "user.email=tests@example.org", "-c", "commit.gpgsign=false")
    for arguments in (("init",), ("add", "."), (*identity, "commit", "-m", "Copy")):
        run(git, *arguments, cwd=folder)
    return folder


def install(requirement, venv, *options):
    """Returns the content of each installed file, but for bytecode and pip's own records."""
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    run(*PIP, "--python", venv / "bin/python", "install", "--no-deps", "-I", *options, requirement)
    files = (path for path in (venv / "lib").rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(venv): path.read_bytes() for path in files if ".dist-info" not in str(path)}


def test_a_wheel_and_a_git_address_install_the_same_package_and_it_serves_its_pages(tmp_path):
    source, venv = repository(tmp_path / "source"), tmp_path / "venv"
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path / "dist", source)
    (wheel,) = (tmp_path / "dist").iterdir()
    assert install(f"git+{source.as_uri()}", venv) == install(wheel, tmp_path / "other", "--no-compile")
    shutil.rmtree(source)
    # That folder's own .pth files are not read, so the editable checkout stays out of reach.
    (next(venv.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    with Installation(tmp_path / "data", [venv / "bin/nrityam"]) as installed:
        installed.env.pop("PYTHONPATH", None)
        installed.demo()
        installed.serve()
        status, page = installed.fetch("/login/")
        assets = re.findall(r'"(/static/[^"]+)"', page.decode())
        assert (status, len(assets) > 3) == (200, True)
        assert [installed.fetch(asset)[0] for asset in assets] == [200] * len(assets)
        assert "/api/projects/{slug}/items/" in json.loads(installed.fetch("/api/schema/")[1])["paths"]
        installed.run("export_items", "--project", "demo", "--output", "items.xlsx")
        assert "<html" in installed.run("lint", "items.xlsx", "--html").stdout
