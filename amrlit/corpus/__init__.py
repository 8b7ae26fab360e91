"""Where datasets are, their splits, and downloads."""
