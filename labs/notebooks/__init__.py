"""Notebook labs: an uploaded export that runs in a frame, on another origin, and saves through the lab's page."""
