"""The rows that a model may be tested on, with their scores and neighbours."""
