"""From the takes of an assignment to each student's grade."""
