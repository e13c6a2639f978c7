"""What the gallery's models need besides their weights."""
