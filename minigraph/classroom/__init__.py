"""Teaching the course with nbgrader. docs/grading.md follows a submission through it."""
