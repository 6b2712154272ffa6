"""Exam papers, marks and leaderboards."""
