"""The pages that need every app."""
