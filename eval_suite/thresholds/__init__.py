"""Thresholds chosen by need, and their place in a model's folder."""
