"""The European Qualifying Examination as a benchmark for language models."""
