"""Users' models, kept in one SQLite file. Only the web process writes it."""
