"""What a learner or a class is doing, as plain state without Qt. Pages call it, subscribe, and draw."""
