"""The instructor's side: building lessons, grading, and exchanging files with an LMS."""
