"""The database, its migrations and undo, and the audio folder."""
