"""Measures shared by training, evaluation and the exam benchmark."""
