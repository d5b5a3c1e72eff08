"""Small pieces of the house style that every template can use."""

from decimal import Decimal

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()

# Every state has a shape as well as a colour.
ICONS = {"good": "done", "warn": "alert", "bad": "cross", "now": "half", "plain": "empty"}


@register.simple_tag
def icon(name: str) -> SafeString:
    """An icon by its name, or the coloured icon of a tone."""
    tone = f" is-{name}" if name in ICONS else ""
    return format_html('<svg class="icon{}" aria-hidden="true"><use href="#i-{}"/></svg>', tone, ICONS.get(name, name))


@register.filter
def points(value: Decimal | str) -> str:
    """Points with no trailing zeros, exponent or thousands separator."""
    return f"{Decimal(value).normalize():f}"
