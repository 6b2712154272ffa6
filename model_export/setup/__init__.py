"""One run from the public data sets to a default model and index."""
