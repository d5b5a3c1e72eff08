"""The choices that turn a file into a report."""

from typing import Any

from django import forms
from django.http import QueryDict

from analytics.evaluation import MAX_PRICE, MAX_SCORE, MIN_SIZE
from analytics.jobs.report import MAX_GROUP_COLUMNS
from analytics.predictions import MAX_ROWS

DEFAULTS = {"positive": "high", "min_size": MIN_SIZE, "fp": 1, "fn": 1}
ENDS = [("high", "A high score"), ("low", "A low score")]
LONGEST_NAME = 60


def _price(label: str) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=0, max_value=MAX_PRICE)


class ChoicesForm(forms.Form):
    """A column is sent as its place, because a browser changes the line breaks in a name."""

    label = forms.TypedChoiceField(label="Label column", help_text="What really happened.", coerce=int)
    positive_label = forms.CharField(
        label="Positive label", help_text="The value that your model looks for.", max_length=200, required=False
    )
    score = forms.TypedChoiceField(label="Score column", help_text="A probability, or any other number.", coerce=int)
    positive = forms.ChoiceField(label="What predicts a positive", choices=ENDS, widget=forms.RadioSelect)
    fp = _price("Price of a false positive")
    fn = _price("Price of a false negative")
    threshold = forms.FloatField(
        label="Threshold to start at",
        help_text="Optional. The slider gets a stop here.",
        min_value=-MAX_SCORE,
        max_value=MAX_SCORE,
        required=False,
    )
    groups = forms.TypedMultipleChoiceField(
        label="Subgroup columns",
        help_text=f"Up to {MAX_GROUP_COLUMNS}. With several, the report also shows each pair’s combinations.",
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    min_size = forms.IntegerField(
        label="Smallest group to measure",
        help_text="In rows. A smaller one is listed as not measured.",
        min_value=1,
        max_value=MAX_ROWS,
    )

    def __init__(self, preview: dict[str, Any], earlier: dict[str, Any], data: QueryDict | None) -> None:
        self.columns: list[str] = preview["columns"]
        super().__init__(data, initial=self._by_place(DEFAULTS | preview["guess"] | earlier), label_suffix="")
        options: list[tuple[int | str, str]] = [(place, _short(name)) for place, name in enumerate(self.columns)]
        for name, field in self.fields.items():
            if isinstance(field, forms.ChoiceField) and name != "positive":
                field.choices = options if name == "groups" else [("", "Choose a column"), *options]
            if name not in ("positive", "groups"):
                field.widget.attrs["class"] = "field"
        self.fields["positive_label"].widget.attrs |= {"list": "labels", "autocapitalize": "none"}

    def clean(self) -> dict[str, Any]:
        label, score, groups = (self.cleaned_data.get(name) for name in ("label", "score", "groups"))
        if label is not None and label == score:
            self.add_error("score", "The scores must be in another column than the labels.")
        if groups and {label, score} & set(groups):
            self.add_error("groups", "A subgroup column cannot be the label or the score.")
        elif groups and len(set(groups)) > MAX_GROUP_COLUMNS:
            self.add_error("groups", f"Choose at most {MAX_GROUP_COLUMNS} columns.")
        if self.cleaned_data.get("fp") == self.cleaned_data.get("fn") == 0:
            self.add_error("fn", "At least one mistake must cost something.")
        return self.cleaned_data

    @property
    def choices(self) -> dict[str, Any]:
        """What a valid form asks of the job, with columns by name."""
        chosen = self.cleaned_data
        return chosen | {
            "label": self.columns[chosen["label"]],
            "score": self.columns[chosen["score"]],
            "groups": [self.columns[place] for place in sorted(set(chosen["groups"]))],
            "positive_label": chosen["positive_label"] or None,
        }

    def _by_place(self, choices: dict[str, Any]) -> dict[str, Any]:
        places = {name: place for place, name in enumerate(self.columns)}
        return choices | {
            "label": places.get(choices["label"]),
            "score": places.get(choices["score"]),
            "groups": [places.get(name) for name in choices["groups"]],
            **{price: repr(choices[price]).removesuffix(".0") for price in ("fp", "fn")},
        }


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
