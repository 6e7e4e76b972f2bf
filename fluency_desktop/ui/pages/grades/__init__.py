"""Grades, their rules, and every way of getting results out."""
