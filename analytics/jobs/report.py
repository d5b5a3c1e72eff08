"""The two jobs behind a report: a look at the top of a file, and then all that its page can show."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from analytics import metrics
from analytics.evaluation import Breakdown, Choices, Evaluation
from analytics.jobs.spec import Context, Spec
from analytics.reporting import preview, stops
from analytics.reporting.thinning import thinned

MAX_GROUP_COLUMNS = 4
# The page holds each shown group's figures at every stop of the slider.
SHOWN_GROUPS = 50


class Reading(Spec):
    seconds = 300
    megabytes = 3_072

    dataset: str
    sheet: str | None = None

    def datasets(self) -> list[str]:
        return [self.dataset]


class Preview(Reading):
    kind = "report_preview"

    def compute(self, context: Context) -> dict[str, Any]:
        return preview.preview(context.files[self.dataset], self.sheet)


class Assessment(Reading, Choices):
    kind = "report"

    groups: Annotated[list[str], Field(max_length=MAX_GROUP_COLUMNS)] = []

    def compute(self, context: Context) -> dict[str, Any]:
        found = Evaluation(context.files[self.dataset], self)
        context.progress(0.3)
        swept, cheapest = found.swept, stops.stop_for(found.swept, found.cheapest.threshold)
        start = self.threshold if self.threshold is not None else 0.5 if found.has_probabilities else cheapest
        thresholds = stops.stops(swept, [start, cheapest])
        auc = found.auc(lambda share: context.progress(0.3 + 0.4 * share))
        intervals = [found.intervals(threshold) for threshold in thresholds]
        context.progress(0.8)
        calibration = found.calibration()
        return {
            "choices": self.model_dump(exclude={"dataset"}) | {"positive_label": found.predictions.positive_label},
            "thresholds": thresholds,
            "start": np.searchsorted(thresholds, start),
            "cheapest": np.searchsorted(thresholds, cheapest),
            "counts": vars(swept.at_each(thresholds)),
            "intervals": {name: [(one[name].low, one[name].high) for one in intervals] for name in intervals[0]},
            "auc": (auc.estimate, auc.low, auc.high),
            "average_precision": swept.average_precision,
            "curves": {name: _thinned(getattr(swept, name)) for name in ("roc", "precision_recall")},
            "brier": found.brier,
            "calibration": calibration and vars(calibration),
            "groupings": [self._shown(one) for one in found.breakdowns(thresholds, crossed=True)],
            "notes": found.notes,
        }

    def _shown(self, whole: Breakdown) -> dict[str, Any]:
        """The largest measured groups in full, with the gaps of all that are measured, and a list of the rest."""
        sizes = whole.positives + whole.negatives
        is_measured = sizes >= self.min_size
        largest = np.argsort(-sizes, kind="stable")[:SHOWN_GROUPS]
        measured = [whole.at(stop)[is_measured] for stop in range(len(whole.tp))]
        return {
            "shown": vars(whole.only(np.sort(largest[is_measured[largest]]))),
            "gaps": {rate: [groups.gap(rate) for groups in measured] for rate in ("recall", "accuracy")},
            "measured": int(is_measured.sum()),
            "unmeasured": [(whole.values[place], sizes[place]) for place in np.flatnonzero(~is_measured)],
        }


def _thinned(curve: metrics.Curve) -> dict[str, np.ndarray]:
    return thinned(curve.x, curve.y)
