"""A language model's answers for a sample of cases."""
