"""Taking in what students hand in: collecting it, and reading its files."""
