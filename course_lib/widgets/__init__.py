"""The interactive figures: one module per lesson, built on `course_lib.widgets.explorer`."""
