"""Measurements of the product: speed, memory and retrieval."""
