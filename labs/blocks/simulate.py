import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import ValidationError, ValidationInfo, field_validator, model_validator

from analytics.jobs import trial
from analytics.jobs.kinds import SIMULATIONS
from analytics.jobs.spec import Spec
from labs.bench import Bench, Position
from labs.blocks.base import Facts, Run, Sample, latest
from labs.blocks.revealing import Revealing
from labs.blocks.verdicts import verdict_for
from labs.format.nodes import Map, Scalar
from labs.format.schema import Formula, Name, check_keys
from labs.formulas.scope import Scope
from labs.formulas.values import Record, Table, Value, as_value
from labs.problems import Problem, unknown

RESULT = "result"


class Simulate(Revealing):
    """A job that the student starts. Its run is written when it finishes, and its views show its `result`."""

    kind = "simulate"
    revealed = RESULT
    default_title = "Run the simulation"

    job: str
    inputs: dict[Name, Formula] = {}

    @field_validator("job")
    @classmethod
    def _known_job(cls, job: str) -> str:
        if job not in SIMULATIONS:
            raise ValueError(unknown("job", job, SIMULATIONS))
        return job

    @field_validator("inputs", mode="before")
    @classmethod
    def _as_formulas(cls, node: Any, info: ValidationInfo) -> Any:
        if not isinstance(node, Map) or "job" not in info.data:
            return node
        fields = SIMULATIONS[info.data["job"]].model_fields
        check_keys(node, fields)
        return {name: _formula_text(value, fields[name].annotation) for name, value in node.items()}

    @model_validator(mode="after")
    def _inputs_come_first(self) -> Self:
        for formula in self.inputs.values():
            if late := formula.names & self.following([RESULT]):
                raise formula.problem(f"An input cannot read `{min(late)}`, which needs the job's result.")
        return self

    @property
    def form(self) -> str:
        return f"{self.kind}:{self.job}"

    def spec(self, value: Any, scope: Scope) -> Spec:
        """The job for a setting. An input past the job's limits is the author's fault."""
        late = self.following([RESULT])
        before = {name: formula for name, formula in self.moving_let.items() if name not in late}
        scope = scope.extend(value, before)
        given = {name: _as_input(formula(scope)) for name, formula in self.inputs.items()}
        try:
            return SIMULATIONS[self.job](**given)
        except ValidationError as error:
            raise self._fault(error.errors()[0]) from None

    def finished(self, value: Any, key: str, output: Callable[[], dict[str, Any]]) -> Run:
        return Run(self.id, value, json.dumps([key, value], sort_keys=True), "recorded", "", output=output)

    def output(self, run: Run, scope: Scope) -> dict[str, Any]:
        """A result is stale once an earlier answer that fed it has changed."""
        is_stale = self.spec(run.value, scope).key != job_key_in(run.identity)
        return {**self.display(self._position(run, scope)), "is_stale": is_stale}

    def evaluate(self, value: Any, scope: Scope) -> Run:
        """Computes here and now, which only a check of the lab does. A student's job goes to a worker."""
        spec = self.spec(value, scope)
        try:
            output = trial.output_of(spec)
        except ValueError as error:
            raise Problem(self.line, f"The job fails: {error}") from None
        return self.finished(value, spec.key, lambda: output)

    def samples(self, scope: Scope) -> list[Sample]:
        bench = self.bench(scope)
        settings = dict.fromkeys([bench.start, tuple(size - 1 for size in bench.sizes)])
        return [Sample(bench.values(setting), "recorded") for setting in settings]

    def faults(self, scope: Scope) -> Iterator[Problem]:
        """Every setting's inputs are checked, but only the samples are computed."""
        bench = self.bench(scope)
        for setting in bench.to_check():
            self.spec(bench.values(setting), scope)
        for sample in self.samples(scope):
            at = self._position(self.evaluate(sample.value, scope), scope)
            self.inspect(at)
            if self.verdicts and not verdict_for(self.verdicts, at.scope):
                yield Problem(self.verdicts[-1].line, "No verdict applies. End with one that has no `when`.")

    def facts(self, runs: Sequence[Run], scope: Callable[[], Scope]) -> Facts:
        names = cache(lambda: self._position(latest(runs), scope()).scope.names)
        recorded = {name: partial(lambda name: names()[name], name) for name in [*self.controls, *self.let]}
        return {RESULT: lambda: as_value(latest(runs).output()), "recorded": lambda: Record(recorded)}

    def _position(self, run: Run, scope: Scope) -> Position:
        """The controls stay as they were run, so the views have nothing to move along."""
        known = scope.extend({**run.value, RESULT: as_value(run.output())}, self.moving_let)
        return Bench(known, {}, {}).at(())

    def _fault(self, detail: Any) -> Problem:
        name = detail["loc"][0] if detail["loc"] else None
        if detail["type"] == "missing":
            return Problem(self.line, f"The job `{self.job}` needs `{name}` in `inputs`.")
        message = str(detail.get("ctx", {}).get("error") or f"{detail['msg']}.")
        return self.inputs[name].problem(message) if name in self.inputs else Problem(self.line, message)


def job_key_in(identity: str) -> str:
    return json.loads(identity)[0]


def _formula_text(node: Any, annotation: Any) -> Any:
    """Lets an author write `low` for `"low"`, as they would anywhere else."""
    if get_origin(annotation) is not Literal or node not in get_args(annotation):
        return node
    text = Scalar(repr(str(node)))
    text.line = node.line
    return text


def _as_input(value: Value) -> Any:
    return dict(value.columns) if isinstance(value, Table) else value
