"""From a live answer in a notebook to a module of the learner's own package.

`history` lists what the notebook ran, `extract` picks what one answer needs, `merge` joins a
forward and its backward, `render` writes modules, and `loading` imports them. Between the steps,
code travels as *blocks*: a list with the text of each top-level statement.
"""
