"""What a learner is doing, as plain state without Qt. Pages call its methods, subscribe, and draw."""
