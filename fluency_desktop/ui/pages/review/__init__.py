"""The Review page: takes, the class as a whole, and each student."""
