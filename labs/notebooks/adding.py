"""Puts an uploaded export into a lab's draft."""

import re
from datetime import datetime

from courseware.models import Course
from courseware.roles import Actor
from labs.authoring import drafting, samples
from labs.notebooks.exports import HOST, Export, notebook_from

BLOCK = re.compile(r"(?ms)^```notebook[ \t]*\n(.*?)^```")
FILE = re.compile(r"(?m)^file:.*\n")
HOSTS = re.compile(r"(?m)^hosts: *\[(.*)\] *\n")


def begin(*, actor: Actor, course: Course, slug: str, title: str, name: str, data: bytes, now: datetime) -> None:
    file, export = notebook_from(data), Export.of(data)
    source = samples.front_matter(title or export.title or slug)
    drafting.begin(actor=actor, course=course, slug=slug, source=source, now=now)
    name = drafting.add_file(actor=actor, course=course, slug=slug, name=name, file=file, now=now)
    written, seen = with_notebook(source, name, export.hosts), drafting.stamp_of(source)
    drafting.save(actor=actor, course=course, slug=slug, source=written, seen=seen, now=now)


def with_notebook(source: str, name: str, hosts: list[str]) -> str:
    """The text with this file as its notebook. The block's other settings stay."""
    if not (block := BLOCK.search(source)):
        return with_notebook(f"{source.rstrip()}\n\n```notebook\n```\n", name, hosts)
    listed = sorted({*hosts, *re.findall(HOST, " ".join(HOSTS.findall(block[1])))})
    rest = HOSTS.sub("", FILE.sub("", block[1]))
    named = f"hosts: [{', '.join(listed)}]\n" if listed and "hosts:" not in rest else ""
    return f"{source[: block.start(1)]}file: {name}\n{named}{rest}{source[block.end(1) :]}"
