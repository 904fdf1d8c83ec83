"""A merger and a loss for eae."""
