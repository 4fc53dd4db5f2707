"""What sits on a live connection."""
