"""Finding lab files, and naming the file in each fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from courseware.refusals import Invalid
from labs.problems import BrokenLab

ORDER = "order.txt"
NOT_LABS = ("readme", "license", "licence", "changelog", "contributing")
NAMED_BY_FOLDER = ("lab", "index")


def lab_files(path: Path) -> dict[str, Path]:
    """By slug. A folder gives the Markdown files in it and one level down: those in `order.txt`, then by name."""
    if not path.is_dir():
        return {path.stem: path}
    found: dict[str, Path] = {}
    for file in sorted([*path.glob("*.[mM][dD]"), *path.glob("*/*.[mM][dD]")]):
        if file.stem.lower() in NOT_LABS or any(part[0] in "._" for part in file.relative_to(path).parts):
            continue
        slug = file.resolve().parent.name if file.stem.lower() in NAMED_BY_FOLDER else file.stem
        if found.setdefault(slug, file) != file:
            raise Invalid(f"{found[slug]} and {file} would both be the lab {slug!r}. Rename one.")
    if not found:
        raise Invalid(f"{path} holds no lab, which is a file that ends in .md.")
    order = (path / ORDER).read_text("utf-8-sig").split() if (path / ORDER).is_file() else []
    if strangers := [slug for slug in order if slug not in found]:
        raise Invalid(f"{path / ORDER} lists {strangers[0]!r}, which is none of: {', '.join(found)}.")
    return {slug: found[slug] for slug in [*order, *found]}


@contextmanager
def naming(file: Path, faults: list[str]) -> Iterator[None]:
    """Note a refusal and carry on, so that every file's faults are reported at once."""
    try:
        yield
    except BrokenLab as broken:
        faults.append(broken.report(file))
    except Invalid as refusal:
        faults.append(str(refusal) if str(refusal).startswith(str(file)) else f"{file}: {refusal}")
