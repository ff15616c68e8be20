"""The lectures and the book, both made from the notebooks when they are asked for."""
