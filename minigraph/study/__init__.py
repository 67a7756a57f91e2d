"""A learner's folder, progress and own library."""
