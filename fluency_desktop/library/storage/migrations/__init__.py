"""The steps from each schema to the next: an SQL file, and code for what SQL cannot do."""
