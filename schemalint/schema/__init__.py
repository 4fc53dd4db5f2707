"""JSON Schema itself. Nothing here knows about a provider."""
