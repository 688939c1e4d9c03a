"""A fourth system, as small as one can be, to show that nothing needs to know the three."""
