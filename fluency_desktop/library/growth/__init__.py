"""How students and classes read over time, against a goal."""
