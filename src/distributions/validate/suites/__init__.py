"""One module per group of laws or processes, each with a list named `SUITES`."""
