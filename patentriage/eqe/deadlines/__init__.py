"""EPC and PCT time limits, step by step.

`notation` reads dates and periods as people type them, `closures` knows when the EPO is closed,
and `calculator` applies the Rules to a `Case`. `typed.deadline` joins the three.
"""
