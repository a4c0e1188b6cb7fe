"""The climate's grids and solvers."""
