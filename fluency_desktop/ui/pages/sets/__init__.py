"""The teacher's sentence sets."""
