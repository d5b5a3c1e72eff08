"""Times as people type them: on the clock of the course's zone, whatever zone the browser or the server is in."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.utils import timezone

from courseware.models import Course

EARLIEST, LATEST = 2000, 2200


class LocalTimeField(forms.DateTimeField):
    """Gives a time with no zone. `localise` adds the course's, which may come from another field of the form."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        with timezone.override("UTC"):
            moment = super().to_python(value)
        if moment and (moment.utcoffset() or not EARLIEST <= moment.year < LATEST):
            raise forms.ValidationError(f"Give a date from {EARLIEST} on, and a time with no zone.")
        return moment and moment.replace(tzinfo=None)


def on_the_clock(moment: datetime | None, course: Course) -> datetime | None:
    return moment and moment.astimezone(course.zone).replace(tzinfo=None, second=0, microsecond=0)


def localise(form: forms.BaseForm, course: Course, stored: object = None) -> None:
    """Turn a form's cleaned times into instants. One that still shows what `stored` holds does not move."""
    for name, field in form.fields.items():
        if not isinstance(field, LocalTimeField) or not (typed := form.cleaned_data.get(name)):
            continue
        before, after = (typed.replace(tzinfo=course.zone, fold=fold) for fold in (0, 1))
        if typed == on_the_clock(kept := getattr(stored, name, None), course):
            form.cleaned_data[name] = kept
        elif before.utcoffset() == after.utcoffset():
            form.cleaned_data[name] = before.astimezone(UTC)
        else:
            form.add_error(name, "The clocks change then, so that time comes twice or never. Choose another.")
