"""Lets a model sit a paper with the law at hand.

`briefing` picks the provisions that go before a prompt, `tools` offers law search and the deadline
calculator, and `kinds` sorts the statements for comparing such a run with a plain one.
"""

from patentriage.eqe.grounding.briefing import Grounding

__all__ = ["Grounding"]
