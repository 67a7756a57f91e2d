"""Teaching the course with nbgrader. docs/grading.md describes each step."""
