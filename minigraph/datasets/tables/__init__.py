"""The steps of `datasets.table`: from a file to cells, to typed columns, to arrays.

Each step adds what it did to a list of `notes`, which the learner reads at the end.
"""
