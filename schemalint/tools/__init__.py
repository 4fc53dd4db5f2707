"""Tools and requests: their envelopes, the rules on them, and the way there and back."""
