"""Backups, repair and deletion."""
