"""Runs a submission's cells. Nothing here knows of courses, students or marks.

The grader hands a `Job` to the nursery, a clean process with the imports loaded. The nursery
forks a warden, which watches the limits, and the warden forks the confined shell.
"""
