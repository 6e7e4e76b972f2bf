"""Lines up the phones that were heard with the words of a text."""
