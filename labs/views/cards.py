from typing import Annotated

from django.utils.html import format_html_join
from django.utils.safestring import mark_safe
from pydantic import Field

from courseware.templatetags.look import icon
from labs.bench import Position
from labs.format.schema import Shown, Text, ToneFormula
from labs.frames import Frame
from labs.problems import Problem
from labs.views.base import Formatted, View, by_row, rows_html, tones_of

MAX_CARDS = 24


class Cards(View):
    """One small card for each row."""

    kind = "cards"

    title: Shown
    note: Text | None = None
    values: Annotated[dict[Text, Formatted], Field(max_length=6)] = {}
    tone: ToneFormula | None = None

    def frame(self, at: Position) -> Frame:
        scope = at.scope
        titles, notes = rows_html(self.title, scope), rows_html(self.note, scope) if self.note else [""]
        if len(titles) > MAX_CARDS:
            raise Problem(self.line, f"At most {MAX_CARDS} cards can be shown, not {len(titles)}.")
        values = [rows_html(one.value, scope, one.format) for one in self.values.values()]
        self.charge(scope, len(titles) * (2 + len(values)))
        names = [name.html(scope) for name in self.values]
        columns = by_row(self.line, len(titles), titles, notes, tones_of(self.tone, scope), *values)
        return {"cards": "".join(_card(names, *row) for row in zip(*columns, strict=True))}


def _card(names: list[str], title: str, note: str, tone: str, *values: str) -> str:
    pairs = ((mark_safe(name), mark_safe(value)) for name, value in zip(names, values, strict=True))
    figures = f"<dl>{format_html_join('', '<div><dt>{}</dt><dd>{}</dd></div>', pairs)}</dl>" if names else ""
    sign = icon(tone) if tone != "plain" else ""
    return f'<li data-tone="{tone}"><p><b>{title}</b>{sign}</p><p class="note">{note}</p>{figures}</li>'
