"""The `mnl` command: the reader's working copy, the lectures, the book and the figures."""
