"""A lab's text, typed or uploaded, and what is said when it cannot be published."""

from dataclasses import replace
from difflib import unified_diff
from pathlib import PurePath
from typing import Any

from django import forms
from django.utils.html import format_html

from courseware.local_times import LocalTimeField, localise
from courseware.refusals import Invalid
from labs import shipped
from labs.admin.editing import Overtaken
from labs.attempts import GRADING
from labs.format.check import checked
from labs.format.data import Sources
from labs.format.parser import MAX_BYTES, decode, normalise
from labs.problems import BrokenLab
from labs.versions import check_slug, sources_of

MAX_QUOTED = 200
MAX_POSITION = 10_000


class SourceField(forms.CharField):
    widget = forms.Textarea({"class": "lab-text", "rows": 28, "wrap": "off", "spellcheck": "false"})

    def to_python(self, value: Any) -> str:
        # Blank lines at the top stay, so that a fault's line number is the one in the box.
        return normalise(value) if value and value.strip() else ""


class LabTextForm(forms.ModelForm):
    file = forms.FileField(
        label="Lab file", required=False, help_text="Choose a Markdown file, or use the box below, but not both."
    )
    source = SourceField(label="Text", required=False)

    def untouched_source(self) -> str:
        """What the box held when the form was opened."""
        return ""

    def sources(self) -> Sources:
        """An edited copy of a shipped lab finds that lab's data."""
        return Sources(folder=shipped.FOLDER)

    def clean_file(self) -> Any:
        if file := self.cleaned_data["file"]:
            try:
                self.uploaded = normalise(decode(file.read(MAX_BYTES + 1)))
            except BrokenLab as broken:
                raise forms.ValidationError([message for _, message in broken.problems]) from None
        return file

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        if cleaned.get("file"):
            if cleaned.get("source") in ("", self.untouched_source(), self.uploaded):
                cleaned["source"] = self.uploaded
                # A browser forgets the chosen file when a form comes back, so its text comes back in the box.
                self.show(source=self.uploaded)
            else:
                self.add_error("file", "There is both a file and typed text. Empty the box, or save without a file.")
        elif cleaned.get("source") == "" and "file" not in self.errors:
            self.add_error("source", "Give the lab’s text here, or choose a file.")
        if not self.errors:
            try:
                self.document = checked(cleaned["source"], self.sources())
            except BrokenLab as broken:
                self.show_faults(broken)
        super().clean()
        return cleaned

    def show(self, **values: object) -> None:
        """Change what the form holds if it comes back."""
        self.data = {**dict(self.data.items()), **values}

    def show_faults(self, broken: BrokenLab) -> None:
        lines = self.cleaned_data["source"].split("\n")
        for number, message in broken.problems:
            # The box has no line numbers, so the line is quoted for the author to search for.
            line = "".join(lines[number - 1 : number]).strip()[:MAX_QUOTED]
            quote = format_html("<pre>{}</pre>", line) if line else ""
            self.add_error("source", format_html("Line {}: {}{}", number, message, quote))


class AddLabForm(LabTextForm):
    slug = forms.CharField(
        required=False,
        help_text="The lab’s name in addresses and exported grades. It cannot change. By default, the file’s name.",
    )
    opens_at = LocalTimeField(label="Opens", required=False, help_text="In the course’s time zone.")

    def clean(self) -> dict[str, Any]:
        cleaned = super().clean()
        if course := cleaned.get("course"):
            localise(self, course)
        if cleaned.get("slug") == "" and cleaned.get("file"):
            cleaned["slug"] = PurePath(cleaned["file"].name).stem
            self.show(slug=cleaned["slug"])
        if cleaned.get("slug") == "" and "file" not in self.errors:
            self.add_error("slug", "Give the lab a slug, such as first-lab.")
        elif cleaned.get("slug"):
            try:
                check_slug(cleaned["slug"])
            except Invalid as refusal:
                self.add_error("slug", str(refusal).removeprefix("Slug: "))
        return cleaned


class ChangeLabForm(LabTextForm):
    position = forms.IntegerField(
        min_value=0, max_value=MAX_POSITION, show_hidden_initial=True, help_text="Labs are listed from the lowest."
    )
    base: forms.ModelChoiceField = forms.ModelChoiceField(None, widget=forms.HiddenInput, label="Version")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        base = self.fields["base"]
        assert isinstance(base, forms.ModelChoiceField)
        base.queryset = self.instance.versions.all()
        # So that a form which was opened earlier undoes nobody's change to a setting that it left alone.
        for name in self.fields.keys() & {*GRADING, "uses_variants"}:
            self.fields[name].show_hidden_initial = True
        self.initial.update(base=self.instance.version_id, source=self.instance.live_version.source)

    def untouched_source(self) -> str:
        return self.cleaned_data.get("base", self.instance.live_version).source

    def sources(self) -> Sources:
        return replace(sources_of(self.instance.live_version), folder=shipped.FOLDER)

    def show_overtaken(self, overtaken: Overtaken) -> None:
        """Show what the other person changed. Having seen it, the author may save over it."""
        base, live = overtaken.base, overtaken.live
        changes = unified_diff(base.source.split("\n"), live.source.split("\n"), str(base), str(live), n=1, lineterm="")
        message = "{} Nothing was saved. Copy their changes into your text, because saving again replaces theirs."
        self.add_error("source", format_html(message + "<pre>{}</pre>", overtaken, "\n".join(changes)))
        self.show(base=live.pk)
