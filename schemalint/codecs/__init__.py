"""The reversible reshapings, between the arguments that a tool takes and those that a model sends."""
