"""A class as one file, which merges into a colleague's library."""
