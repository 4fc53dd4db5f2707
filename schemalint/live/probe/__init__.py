"""Measures what an endpoint does to a schema, one feature at a time."""
