"""Every plugin for nbgrader, and every patch of it."""
