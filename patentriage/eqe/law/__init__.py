"""The EPC, the PCT and the Guidelines, as the user imports them.

`sources` reads files into an `Edition`, which `library` keeps. `citations` finds references in any
text, `checking` judges them against the editions, and `search` finds provisions by their content.
"""
