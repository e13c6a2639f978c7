"""What users keep: models, their timelines and data sets. Workers never write here."""
