"""The ideas that came before learned filters, working."""
