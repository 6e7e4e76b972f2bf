"""Classes, their students and assignments, and importing their recordings."""
