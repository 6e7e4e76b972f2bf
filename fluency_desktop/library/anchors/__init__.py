"""The teacher's anchor sets."""
