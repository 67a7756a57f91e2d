"""All that runs beside the learner's code: in the kernel at home, in the sandbox under grading.

Nothing here knows what the right answer is. It calls the answer, and returns plain data.
"""
