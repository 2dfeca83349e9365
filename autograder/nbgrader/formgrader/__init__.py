"""nbgrader's formgrader and feedback pages, made to work offline and to keep names as text."""
