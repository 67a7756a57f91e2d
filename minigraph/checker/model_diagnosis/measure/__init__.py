"""Measurements of a model and its data. Nothing here decides that something is wrong."""
