"""Codes to words, for the window, the command line and exports."""
