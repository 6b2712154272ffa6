"""Similar records: the embedder, the index and the casebook."""
