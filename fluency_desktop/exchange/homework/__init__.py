"""The files that go home and come back."""
