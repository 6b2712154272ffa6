"""Blind rating of justifications by people.

`items` picks and disguises the answers, `ledger` keeps who wrote each and what it was given,
`returns` reads a filled-in workbook, and `summary` sums the scores up.
"""
