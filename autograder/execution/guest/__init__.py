"""The code that runs in the student's process and in its warm parent.

It is copied beside the handout and imported from there under another name, so it uses relative
imports and nothing else from `autograder`.
"""
