"""The Anchors page: the board, and putting a set to use."""
