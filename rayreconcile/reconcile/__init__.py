"""Pure functions from what is desired and observed to actions."""
