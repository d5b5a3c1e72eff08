"""The blocks of a lab. A block type is one module, one line here and one template in templates/labs/blocks/."""

from labs.blocks.base import Block
from labs.blocks.checklist import Checklist
from labs.blocks.choice import Choice
from labs.blocks.explore import Explore
from labs.blocks.figure import Figure
from labs.blocks.gate import Gate
from labs.blocks.number import Number
from labs.blocks.predict import Predict
from labs.blocks.simulate import Simulate
from labs.blocks.written import Written

BLOCKS: dict[str, type[Block]] = {
    block.kind: block for block in (Checklist, Choice, Explore, Figure, Gate, Number, Predict, Simulate, Written)
}
