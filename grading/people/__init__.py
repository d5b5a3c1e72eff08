"""All that the site holds about one student: finding it, exporting it and erasing it."""
