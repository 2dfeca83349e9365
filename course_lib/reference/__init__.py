"""The readable, correct answers: one module per lesson."""
