"""From replies or an answer sheet to verdicts, and from verdicts to marks and measures."""
