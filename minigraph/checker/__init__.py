"""Judges an answer and names its mistake. It knows no lesson: those are in `curriculum`."""
