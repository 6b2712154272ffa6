"""The USPTO's Open Data Portal: its bulk files, and the text of office actions."""

import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx2

from model_export.corpus import download
from patentriage.errors import UserError
from patentriage.llm.keys import checked
from patentriage.settings import SETTINGS

KEY_VARIABLE = "USPTO_API_KEY"
KEY_PAGE = "https://data.uspto.gov/myodp"
SECONDS_BETWEEN_CALLS = 0.25  # a key may make one call at a time, and 4 to 15 a second
ROWS = 20

Record = dict[str, Any]


def has_key() -> bool:
    return bool(os.environ.get(KEY_VARIABLE, "").strip())


class Portal:
    def __init__(self) -> None:
        self._key = checked(os.environ[KEY_VARIABLE].strip(), KEY_VARIABLE)
        self._base: str = SETTINGS["uspto_url"].lookup()[0].rstrip("/")
        self._client = download.new_client(event_hooks={"request": [self._sign]})
        self._last_call = 0.0

    def close(self) -> None:
        self._client.close()

    def _sign(self, request: httpx2.Request) -> None:
        """Bulk files redirect to other hosts, which must not get the key."""
        request.headers.pop("X-API-KEY", None)
        portal = httpx2.URL(self._base)
        if (request.url.scheme, request.url.netloc) == (portal.scheme, portal.netloc):
            request.headers["X-API-KEY"] = self._key

    def bulk_file(self, product: str, path: Path) -> Path:
        listing = self._call("GET", f"datasets/products/{product}", params={"includeFiles": "true"})
        for bag in self._json(listing).get("bulkDataProductBag", []):
            for file in bag.get("productFileBag", {}).get("fileDataBag", []):
                if file["fileName"].rpartition("/")[2] == path.name:
                    return download.fetch(self._client, file["fileDownloadURI"], path, _check_bulk)
        raise UserError(f"The USPTO does not list {path.name} in {product}.")

    def office_actions(self, application: str) -> Iterator[Record]:
        start, rows = 0, ROWS
        while True:
            form = {"criteria": f"patentApplicationNumber:{application}", "start": start}
            answer = self._call(
                "POST", "patent/oa/oa_actions/v1/records", data=form | {"rows": rows}
            )
            if answer.status_code == 413:  # over 6 MB; a single such record cannot be had at all
                start, rows = (start, rows // 2) if rows > 1 else (start + 1, 1)
                if start > 10 * ROWS:
                    return
                continue
            page = self._json(answer).get("response", {})
            yield from page.get("docs", [])
            start += len(page.get("docs", []))
            if not page.get("docs") or start >= page.get("numFound", 0):
                return

    def _call(self, method: str, route: str, **options: Any) -> httpx2.Response:
        def attempt() -> httpx2.Response:
            time.sleep(max(self._last_call + SECONDS_BETWEEN_CALLS - time.monotonic(), 0))
            self._last_call = time.monotonic()
            answer = self._client.request(method, f"{self._base}/api/v1/{route}", **options)
            no_match = answer.status_code == 404 and re.search("No matching records", answer.text)
            if not no_match and answer.status_code != 413:
                _check(answer)
            return answer

        return download.patiently("an answer from the USPTO", attempt)

    @staticmethod
    def _json(answer: httpx2.Response) -> Record:
        try:
            return dict(answer.json())
        except (ValueError, TypeError) as error:
            raise UserError(f"{answer.url} did not answer in the documented format.") from error


def _check(answer: httpx2.Response) -> None:
    if answer.status_code in (401, 403) and not answer.history:
        raise UserError(f"The USPTO refused the key in {KEY_VARIABLE}. Check it at {KEY_PAGE}.")
    download.check(answer)


def _check_bulk(answer: httpx2.Response) -> None:
    if answer.status_code == 429:  # not tried again, since each try may count
        raise UserError(
            "The USPTO refused the download (HTTP 429): a key may fetch a file 20 times a year. "
            "Save the file in a browser, and name it with --oard."
        )
    _check(answer)
