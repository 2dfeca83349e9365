"""Turns lesson sources and references into notebooks and keys."""
