"""The checks on a schema: each module has a rule's condition, its rewrite and inverse, and its documentation."""
