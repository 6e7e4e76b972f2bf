"""Classes, their students and assignments, and the sentences that they read."""
