"""The commands. Each imports the [train] extra only when it is run."""
