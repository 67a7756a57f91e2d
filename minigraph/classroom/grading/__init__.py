"""From a submission to its marks: rebuilds the notebook, plans its run and saves the result."""
