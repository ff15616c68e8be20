"""The book, built from the notebooks."""
