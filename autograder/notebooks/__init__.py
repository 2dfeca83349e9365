"""Parses notebooks, recognises their lesson and rebuilds them on the instructor's copy."""
