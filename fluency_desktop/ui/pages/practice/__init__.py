"""The Practice page: listen, read, see what to fix, try again."""
