"""Training as the server runs it: in slices, each of them saved before it is reported."""
