"""Damages the shipped labs at random. Set LAB_MUTATIONS for a longer run."""

import os
import random
import re

import pytest

from labs.format.check import checked
from labs.problems import BrokenLab
from tests.files import CHEAPEST_LINE, FIRST_LAB

ROUNDS = int(os.environ.get("LAB_MUTATIONS", "60"))
PIECES = [
    *"{}[]():,#\"'`$\\|>*&!-.?%\t\n\0\x85é",
    *("", "```", "---", "  ", "- ", ": ", "[]", "{}", "''", "[[]]", "{a: b}", "[a]", "~", "$$", "{0}", "? "),
    *("0", "-1", "0.5", "1e308", "1e-300", "nan", "1 / 0", "true", "9" * 30, "'[1, 2]'", "'\"a\"'", "call", "line"),
]


def mutated(source, draw):
    lines = source.split("\n")
    at, other = draw.randrange(len(lines)), draw.choice(lines)
    words, piece = list(re.finditer(r"[\w.]+", lines[at])), draw.choice(PIECES)
    match draw.randrange(7):
        case 0:
            del lines[at : at + draw.choice([1, 1, 3])]
        case 1:
            lines.insert(at, other)
        case 2:
            place = draw.randint(0, len(lines[at]))
            lines[at] = lines[at][:place] + piece + lines[at][place + draw.randrange(2) :]
        case 3:
            lines[at] = f"{lines[at].partition(':')[0]}: {draw.choice([piece, other.partition(':')[2]])}"
        case _ if words:
            word, new = draw.choice(words), draw.choice([piece, *re.findall(r"[\w.]+", other)[:2]])
            lines[at] = lines[at][: word.start()] + new + lines[at][word.end() :]
    return "\n".join(lines)


@pytest.mark.parametrize("path", [FIRST_LAB, CHEAPEST_LINE], ids=lambda path: path.stem)
def test_a_damaged_lab_loads_or_is_refused_by_a_line(path):
    refused = 0
    for seed in range(ROUNDS):
        draw, source = random.Random(seed), path.read_text().replace("count: 30", "count: 2")
        for _ in range(draw.choice([1, 1, 2])):
            source = mutated(source, draw)
        try:
            checked(source)
        except BrokenLab as broken:
            lines = [line for line, _ in broken.problems]
        except Exception as error:
            error.add_note(f"The mutation's seed is {seed}.")
            raise
        else:
            continue
        refused += 1
        assert 1 <= min(lines) <= max(lines) <= source.count("\n") + 1, seed
    assert 0 < refused < ROUNDS
