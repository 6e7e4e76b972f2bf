"""Widgets that show one take."""
