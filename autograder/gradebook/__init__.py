"""All that is kept in nbgrader's gradebook: students, deadlines, scores and marks."""
