"""Turn what users upload into a data set."""
