"""Finds work that matches the published answers, or another student's. It changes no grade."""
