"""The facts in rules/, and the way from a model's name to them."""
