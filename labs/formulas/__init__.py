"""The expressions in a lab: compiled from an allow-list, and bounded in size and work."""
