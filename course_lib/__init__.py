"""What the lessons import: checks, data, pictures, models and the reference answers."""
