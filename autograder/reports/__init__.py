"""Pages that need no network and run no script: feedback for a student, a report on the class."""
