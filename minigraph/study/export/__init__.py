"""From a live answer in a notebook to the text of a module.

`history` lists the statements that the notebook ran, `selection` picks those that one answer
needs, and `modules` lays them out. An answer is stored as the list of those statements' texts.
"""
