"""Plotly figures in the house style. Colours are CSS variables, which the page resolves for light or dark.

Text is passed on as given, so callers escape it: Plotly reads a little HTML.
"""
