"""patentriage doctor"""

import sys
from dataclasses import asdict

import click

from patentriage.cli import options
from patentriage.errors import Exit
from patentriage.render.console import console, print_json, table
from patentriage.render.escape import plain


@click.command()
@options.table_or_json
def doctor(output_format: str) -> None:
    """Check paths, settings, models, indexes and the device, and say how to fix each problem.

    \b
    patentriage doctor
    """
    from patentriage.checkup import findings

    found = list(findings())
    if output_format == "json":
        print_json([asdict(finding) for finding in found])
    else:
        rows = [(finding.check, finding.status, finding.detail) for finding in found]
        console().print(table(["Check", "Status", "Detail"], rows))
        for fix in dict.fromkeys(finding.fix for finding in found if finding.fix):
            checks = ", ".join(finding.check for finding in found if finding.fix == fix)
            print(plain(f"\nFor {checks}:\n  {fix}"))  # unwrapped, so that it can be pasted
    sys.exit(Exit.SOME_FAILED if any(f.status == "problem" for f in found) else Exit.DONE)
