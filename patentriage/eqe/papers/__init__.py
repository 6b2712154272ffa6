"""Exam papers: what one holds, how it is fetched and imported, and where it is kept."""
