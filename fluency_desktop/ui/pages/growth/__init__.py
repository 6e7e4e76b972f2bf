"""The Growth page."""
