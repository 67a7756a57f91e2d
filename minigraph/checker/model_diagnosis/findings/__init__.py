"""Rules that turn measurements into findings, one file for each place to look."""
