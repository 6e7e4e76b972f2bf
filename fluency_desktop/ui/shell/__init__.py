"""The window around the pages, and what they share."""
