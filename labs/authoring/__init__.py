"""Writing a lab: drafts, previews, datasets and the review before publishing."""
