"""The Record page: a class reads an assignment to the teacher, one student after another."""
