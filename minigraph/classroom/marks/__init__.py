"""Stores what grading found, and derives totals and exports from it."""
