"""`check`, `preview` and `prepare` for tools and whole requests, and the way back from their calls."""
