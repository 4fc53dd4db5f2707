"""Runs the checks over a schema: to report, to preview, and to rewrite."""
