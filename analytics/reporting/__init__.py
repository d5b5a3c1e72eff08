"""An evaluation, cut down to what a page or a terminal can show, however many rows it has."""
