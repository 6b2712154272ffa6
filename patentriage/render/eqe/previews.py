"""What a run would send, and what that would cost."""

from collections.abc import Sequence

from patentriage.eqe.runs.examination import Examination
from patentriage.render.console import notice, print_json
from patentriage.render.escape import plain


def announce(examination: Examination) -> float:
    """Gives the likely cost as well, in US$; 0 if it is unknown."""
    if examination.client:
        estimate = examination.estimate if examination.due else "every reply is stored already"
        notice(f"{examination.client.endpoint}: {estimate}.")
    return examination.estimate.cost or 0


def print_calls(examinations: Sequence[Examination], output_format: str) -> None:
    calls = [(e.client, call) for e in examinations if e.client for call in e.due]
    if output_format == "json":
        print_json(
            [
                {"year": call.run.paper.year or call.run.paper.name, "prompt": call.prompt.name}
                | client.preview(call.request)
                for client, call in calls
            ]
        )
    else:
        for client, call in calls:
            if call.request.sample == 0:
                pdf = f", with a PDF of {len(call.prompt.pdf):,} bytes" if call.prompt.pdf else ""
                heading = f"{call.run.paper.name} {call.prompt.name} to {client.endpoint}{pdf}"
                print(plain(f"--- {heading}\n{call.prompt.text}\n"))
    notice("Dry run: nothing was sent.")
