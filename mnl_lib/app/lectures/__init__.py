"""The lectures, built from the notebooks."""
