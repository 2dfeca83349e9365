"""Marking by question: one page, served to the instructor or packed for an assistant."""
