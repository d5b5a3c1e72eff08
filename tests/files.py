"""Where the tests find labs and reference data."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
FIRST_LAB = ROOT / "tests/data/first-lab.md"
JOBS_LAB = ROOT / "tests/data/jobs.md"
ROSTERS = ROOT / "tests/data/rosters"
CHEAPEST_LINE = ROOT / "labs/library/cheapest-line.md"


def outside(relative):
    """A reference file that is kept beside the checkout, not in it."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"the reference file {relative} is not beside this checkout")
    return path


def reference_figures(lab):
    return json.loads(outside("reference/figures.json").read_text())[lab]


def lab_text(body, front=""):
    return f"---\ntitle: A test lab\n{front}\n---\n\n{body}\n"


def png(width=3, height=2, kind="PNG", **options):
    Image.new("RGB", (width, height)).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()
