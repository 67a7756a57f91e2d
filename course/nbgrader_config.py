"""nbgrader's settings for a minigraph course. `minigraph class init` copies this file."""

from pathlib import Path

from minigraph.classroom.plugins import switch_on

c = get_config()

c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "exercises"
c.CourseDirectory.course_id = "minigraph"

# Repairs and confined grading for `nbgrader autograde` and formgrader, and the safe export.
switch_on(c)

# The folder through which lessons go out and come back, as on JupyterHub:
# c.Exchange.root = "/usr/local/share/nbgrader/exchange"

# No marks for late work:
# c.LateSubmissionPlugin.penalty_method = "zero"

# Limits, with their defaults. docs/grading.md has the rest.
# c.Grading.cell_seconds = 30
# c.Grading.long_cells = {"capstone-test": 600}
# c.Grading.memory_mb = 2048
