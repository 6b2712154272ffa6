"""Labelled applications: from the public data sets, or from a firm's own table."""
