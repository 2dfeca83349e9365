"""Pictures to drag, which run on the student's own functions: one scene module per lesson.

A `Scene` holds the points and the settings, and draws a `Frame`. The browser (view.js) paints
frames and reports the pointer, and `still` paints the first frame for readers without a kernel.
Every formula that is an exercise arrives as an argument, so handouts can hold all of this.
"""
