"""One file per law, each with its class and its four R functions."""
