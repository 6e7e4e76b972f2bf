"""Scores and grades, as files for other programs."""
