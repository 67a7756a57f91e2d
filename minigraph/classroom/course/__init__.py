"""A course folder: creating it, opening it, and finding things in it."""
