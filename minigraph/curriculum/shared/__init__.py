"""Helpers that the exercises of several lessons use."""
