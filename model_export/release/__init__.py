"""Turns a trained network into a model folder: exported, calibrated, checked and described."""
