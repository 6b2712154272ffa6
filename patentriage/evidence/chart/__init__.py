"""The feature chart: which passages of which references come closest to each part of an idea."""
