"""A reader's own inequalities, and the search for a counterexample."""
