"""What users keep: models, their timelines, data sets and shared links."""
