"""Random use of Kiai: a few cases in the test suite, and any number from the command line."""
