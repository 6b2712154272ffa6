"""Disclosures and published patents. Each format gives blocks, and `outline` finds the idea."""
