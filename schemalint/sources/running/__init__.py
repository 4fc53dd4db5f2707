"""`--run`: imports the modules in which tools were spotted, and takes the real schemas from their objects."""
