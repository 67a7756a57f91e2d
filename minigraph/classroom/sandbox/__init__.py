"""Runs a submission's cells and tests. Nothing here knows about courses or students.

Each `Job` gets two processes. The supervisor is trusted: it holds the tests, runs the checker and
enforces the limits. The worker is confined: it runs the student's code, one statement or one test
case at a time, and sends back plain data. Both are forks of the fork server, which has the imports
loaded and never sees a job.
"""
