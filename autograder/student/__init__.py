"""A student's work folder, and JupyterLab on it."""
