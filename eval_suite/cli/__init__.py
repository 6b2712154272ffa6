"""The commands. They import nothing of the [train] extra until they run."""
