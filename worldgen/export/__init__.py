"""A world in other programs' formats."""
