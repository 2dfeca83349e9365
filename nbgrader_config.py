"""Makes this folder an nbgrader course. Add your own settings below the call."""

from autograder.nbgrader_settings import configure

c = get_config()  # noqa: F821
configure(c, __file__)
