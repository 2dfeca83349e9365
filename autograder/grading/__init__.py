"""From submitted notebooks to scores in nbgrader's gradebook, and back out."""
