"""nbgrader's formgrader, made to work offline, to keep every mark and to agree with `export`."""
