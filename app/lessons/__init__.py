"""The lessons: their pages, and the experiments behind their figures."""
