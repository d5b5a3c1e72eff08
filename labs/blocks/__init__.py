"""The blocks of a lab. A block type is one module, one line here and one template in templates/labs/blocks/."""

from collections.abc import Collection

from labs.blocks.base import Block
from labs.blocks.checklist import Checklist
from labs.blocks.choice import Choice
from labs.blocks.explore import Explore
from labs.blocks.figure import Figure
from labs.blocks.gate import Gate
from labs.blocks.grid import Grid
from labs.blocks.modelcard import ModelCard
from labs.blocks.notebook import Answer, Notebook
from labs.blocks.number import Number
from labs.blocks.predict import Predict
from labs.blocks.reasoned import Reasoned
from labs.blocks.report import Report
from labs.blocks.sealed import Sealed
from labs.blocks.simulate import Simulate
from labs.blocks.written import Written

BLOCKS: dict[str, type[Block]] = {
    block.kind: block
    for block in (
        *(Answer, Checklist, Choice, Explore, Figure, Gate, ModelCard, Notebook),
        *(Number, Predict, Report, Sealed, Simulate, Written),
    )
}
# One key can turn a block into another form of its type.
FORMS: dict[str, dict[str, type[Block]]] = {"choice": {"rows": Grid, "reasoning": Reasoned}}


def type_of(kind: str, keys: Collection[str]) -> type[Block]:
    return next((form for key, form in FORMS.get(kind, {}).items() if key in keys), BLOCKS[kind])
