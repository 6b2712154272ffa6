"""The memo. `content` says what is in it, as parts that `word` and `page` both draw."""
