"""How to try each sort of answer on a case: a forward, a backward, or a function."""
