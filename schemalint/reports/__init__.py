"""One module for each output format. Text from users' files stays text in all of them."""
