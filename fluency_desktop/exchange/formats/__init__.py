"""Readers and writers of tables, documents and zips."""
