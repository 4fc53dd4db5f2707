"""One module for each wire format. Nothing outside this package knows how an API spells anything."""
