"""The editor's menu of samples, which are in samples.md. Each works in any lab, as often as it is inserted."""

import json
import re
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from courseware.refusals import Invalid
from labs.format.markdown import MARKDOWN
from labs.format.parser import FRONT_MATTER

# In a sample, a name that ends in @ gets a number where the lab has it already.
OWN_NAME = re.compile(r"(\w+)@")
TABLE = re.compile(r"\Adata:\n((?:  .*\n)+)\n")


class Inserted(NamedTuple):
    source: str
    line: int


@cache
def menu() -> dict[str, dict[str, str]]:
    """The samples by group and label."""
    groups = re.split(r"(?m)^=== (.+)\n", Path(__file__).with_name("samples.md").read_text("utf-8"))[1:]
    parts = {
        group: re.split(r"(?m)^--- (.+)\n", text)[1:] for group, text in zip(groups[::2], groups[1::2], strict=True)
    }
    return {
        group: dict(zip(one[::2], (text.strip() + "\n" for text in one[1::2]), strict=True))
        for group, one in parts.items()
    }


def front_matter(title: str) -> str:
    quoted = title if re.fullmatch(r"\w[\w ,.?!'’-]*", title) else json.dumps(title, ensure_ascii=False)
    return f"---\ntitle: {quoted}\n---\n"


def starter(title: str) -> str:
    return f"{front_matter(title)}\n## The question\n\nSay what students will find out, and why it matters.\n"


def sample_for(source: str, label: str) -> str:
    """With names that the lab does not have yet."""
    if not (sample := next((group[label] for group in menu().values() if label in group), None)):
        raise Invalid("Choose a sample.")
    taken, names = set(re.findall(r"\w+", source)), OWN_NAME.findall(sample)
    endings = (str(n) * (n > 1) for n in count(1))
    ending = next(end for end in endings if taken.isdisjoint(name + end for name in names))
    return OWN_NAME.sub(rf"\g<1>{ending}", sample)


def insert(source: str, sample: str, line: int) -> Inserted:
    """Below the paragraph or block that holds this line or, from the settings, at the end."""
    if not (front := FRONT_MATTER.match(source)):
        raise Invalid("Put the lab’s settings back at the top first.")
    head, body = source[: front.end()], source[front.end() :]
    place, lines = line - 1 - head.count("\n"), body.split("\n")
    starts = [token.map[0] for token in MARKDOWN.parse(body) if token.level == 0 and token.map]
    cut = next((start for start in starts if start > place > 0), len(lines))
    if table := TABLE.match(sample):
        head, sample = _with_table(head, table[1]), sample[table.end() :]
    before = (head + "\n".join(lines[:cut])).rstrip("\n") + "\n\n"
    after = "\n".join(lines[cut:]).lstrip("\n")
    return Inserted(before + sample + (after and f"\n{after}"), before.count("\n") + 1)


def _with_table(head: str, table: str) -> str:
    if data := re.search(r"(?m)^data:[ \t]*\n([ \t]*)", head):
        indented = "".join(f"{data[1]}{line[2:]}\n" for line in table.splitlines())
        return head[: data.start(1)] + indented + head[data.start(1) :]
    closing = head.rindex("---")
    return f"{head[:closing]}data:\n{table}{head[closing:]}"
