"""From dropped files to takes: `sources`, `delivery`, `plan`, then `run`."""
