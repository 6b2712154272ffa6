"""What a run would send."""

from collections.abc import Sequence

from patentriage.eqe.runs.examination import Examination
from patentriage.render.console import console, notice, print_json, table
from patentriage.render.escape import plain


def print_calls(
    examinations: Sequence[Examination], output_format: str, in_full: bool = True
) -> None:
    """JSON holds every payload. A table holds the prompts, or else a line for each setup."""
    calls = [(e.client, call) for e in examinations if e.client for call in e.due]
    if output_format == "json":
        print_json(
            [
                {"year": call.run.paper.year or call.run.paper.name, "prompt": call.prompt.name}
                | client.preview(call.request)
                for client, call in calls
            ]
        )
    elif in_full:
        for client, call in calls:
            if call.request.sample == 0:
                pdf = f", with a PDF of {len(call.prompt.pdf):,} bytes" if call.prompt.pdf else ""
                heading = f"{call.run.paper.name} {call.prompt.name} to {client.endpoint}{pdf}"
                print(plain(f"--- {heading}\n{call.request.user}\n"))
    else:
        rows = ([e.setup.label, len(e.runs), e.repeats, len(e.due)] for e in examinations)
        console().print(table(["Setup", "Papers", "Repeats", "Calls"], rows))
    notice("Dry run: nothing was sent.")
