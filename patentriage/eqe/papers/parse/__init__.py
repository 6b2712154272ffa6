"""The EPO's files, turned into a `Paper` by rules that know no particular year.

`pdf` and `html` give lines of text. `printed` and `online` find the questions of a PDF and of an
HTML paper, `report` their answers, and `assemble` joins the two.
"""
