"""Takes: storing, measuring, listing and labelling them."""
