"""The figures for people: a verdict, tables, plots, a page and a terminal summary."""
