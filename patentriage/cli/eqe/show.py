import click

from patentriage.cli.options import table_or_json
from patentriage.eqe.papers import library
from patentriage.errors import UserError
from patentriage.render.console import print_json
from patentriage.render.eqe import papers


@click.command()
@click.option("--year", "name", metavar="Y", required=True, help="A year, sample, or your exam.")
@click.option("--question", "numbers", metavar="N", type=int, multiple=True, help="Only this one.")
@click.option("--no-answers", is_flag=True, help="Leave out answers and reasoning, to practise.")
@table_or_json
def show(name: str, numbers: tuple[int, ...], no_answers: bool, output_format: str) -> None:
    """Print a paper as it was parsed, with the official answers and the examiners' reasoning.

    \b
    patentriage eqe show --year 2015 --question 8 --no-answers
    """
    paper = library.load(name.lower())
    if unknown := set(numbers) - {question.number for question in paper.questions}:
        raise UserError(f"{paper.name} has no question {min(unknown)}.")
    questions = [q for q in paper.questions if q.number in numbers or not numbers]
    if output_format == "json":
        print_json(papers.record(paper, questions, answers=not no_answers))
    else:
        papers.print_paper(paper, questions, answers=not no_answers)
