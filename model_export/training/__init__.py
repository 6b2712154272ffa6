"""Fits a classifier: a linear head on a frozen encoder, or the whole network."""
