"""Downloads a year's files from the EPO."""

from urllib.parse import urlsplit

import httpx2

from patentriage.eqe.papers import facts, importing, library
from patentriage.eqe.papers.importing import Outcome, Status
from patentriage.eqe.papers.parse import sources
from patentriage.errors import UserError
from patentriage.render.console import notice

TIMEOUT = 30  # seconds of silence


def fetch(year: int) -> Outcome:
    library.check_year(year)
    addresses = facts.by_year()[year].addresses
    notice(f"Downloading the {year} paper and its report from {urlsplit(addresses[0]).hostname}.")
    files, faults = [], []
    with httpx2.Client(timeout=TIMEOUT, follow_redirects=True) as web:
        for address in addresses:
            try:
                files.append(importing.identify(_download(web, address)))
            except (httpx2.HTTPError, UserError) as error:
                faults.append(f"{address}: {error}")
    outcomes = [o for o in importing.import_sources(files) if o.name == str(year)]
    if outcomes and str(year) in library.names():
        return outcomes[0]
    causes = faults or [outcome.detail for outcome in outcomes] or ["the files are of another year"]
    advice = (
        f"Get the English pre-examination paper of {year} and its examiners' report from the EQE "
        "Compendium at https://www.epo.org, then run: patentriage eqe import FILE..."
    )
    return Outcome(str(year), Status.REFUSED, "\n".join([*causes, advice]))


def fetch_missing(names: list[str]) -> None:
    for name in names:
        if library.is_year(name) and name not in library.names():
            outcome = fetch(int(name))
            if outcome.status is Status.REFUSED:
                raise UserError(f"The {name} paper could not be downloaded.\n{outcome.detail}")


def _download(web: httpx2.Client, address: str) -> bytes:
    data = bytearray()
    with web.stream("GET", address) as response:
        if not response.is_success:
            raise UserError(f"the server answered {response.status_code}")
        for chunk in response.iter_bytes():
            data += chunk
            if len(data) > importing.MAX_BYTES:
                raise UserError("the file is too large to be a paper")
    if not (document := sources.content(bytes(data))):
        raise UserError("it is neither a PDF nor a web page")
    return document
