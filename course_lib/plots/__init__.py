"""The figures: one module per lesson, in the style that `course_lib.plots.style` sets."""
