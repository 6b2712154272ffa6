"""Downloads that are read as they arrive, and go on from the last byte after a cut or a kill.

The hub's own client can do neither: it fetches whole files, and starts a killed one again.
"""

import io
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import httpx2
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from patentriage.errors import UserError
from patentriage.render.console import notice, progress

MB = 1_000_000
TRIES = 5
PAUSE_SECONDS = 5.0  # the least that the USPTO asks for after a 429
LONGEST_PAUSE_SECONDS = 300

Result = TypeVar("Result")
Check = Callable[[httpx2.Response], None]


class Busy(Exception):
    """The server may do better later."""

    def __init__(self, response: httpx2.Response) -> None:
        super().__init__(f"HTTP {response.status_code}")
        asked = response.headers.get("retry-after", "")
        self.seconds = min(int(asked), LONGEST_PAUSE_SECONDS) if asked.isdigit() else 0


def new_client(**options: Any) -> httpx2.Client:
    return httpx2.Client(follow_redirects=True, timeout=60, **options)


def check(response: httpx2.Response) -> None:
    if response.status_code == 429 or response.is_server_error:
        raise Busy(response)
    address = (response.history or [response])[0].url  # a redirect's is signed, and a secret
    if not response.is_success:
        raise UserError(f"{address} answered HTTP {response.status_code} {response.reason_phrase}.")
    if response.headers.get("content-type", "").startswith("text/html"):
        raise UserError(f"{address} gave a web page, not data. Does a proxy want you to log in?")


def patiently(what: str, attempt: Callable[[], Result]) -> Result:
    def pause(state: RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        return float(max(getattr(error, "seconds", 0), PAUSE_SECONDS * state.attempt_number))

    def announce(state: RetryCallState) -> None:
        error = state.outcome and state.outcome.exception()
        notice(f"{what}: {error}. Trying again in {state.upcoming_sleep:.0f} s.")

    retrying = Retrying(
        retry=retry_if_exception_type((Busy, httpx2.TransportError)),
        stop=stop_after_attempt(TRIES),
        wait=pause,
        before_sleep=announce,
        reraise=True,
    )
    try:
        return retrying(attempt)
    except (Busy, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise UserError(
            f"Could not get {what}: {error}. Run the same command again to go on from here. "
            "Behind a proxy, set HTTPS_PROXY."
        ) from error


class Download(io.RawIOBase):
    """A remote file as a stream. Whatever has been read is kept at `path`, and read from there."""

    def __init__(self, client: httpx2.Client, url: str, path: Path, check: Check = check) -> None:
        self._client, self._url, self._path, self._check = client, url, path, check
        self._kept = path.open("a+b", buffering=0)
        self._kept.seek(0)
        self._arriving: Generator[bytes] | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._kept.readinto(buffer):
            return count
        position = self._kept.tell()
        self._kept.write(patiently(self._path.stem, self._next_chunk))
        self._kept.seek(position)
        return self._kept.readinto(buffer) or 0

    def _next_chunk(self) -> bytes:
        self._arriving = self._arriving or self._request(self._kept.tell())
        try:
            return next(self._arriving, b"")
        except BaseException:
            self._arriving = None
            raise

    def _request(self, start: int) -> Generator[bytes]:
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
        with self._client.stream("GET", self._url, headers=headers) as response:
            if start and response.status_code == 416:  # we have it all
                return
            self._check(response)
            skip = 0 if response.status_code == 206 else start  # a server may ignore the range
            for chunk in response.iter_bytes():
                if skip < len(chunk):
                    yield chunk[skip:]
                skip = max(skip - len(chunk), 0)

    def close(self) -> None:
        if self._arriving:
            self._arriving.close()
        self._kept.close()
        super().close()


def fetch(client: httpx2.Client, url: str, path: Path, check: Check = check) -> Path:
    if not path.exists():
        notice(f"Downloading {path.name}.")
        part = partial_file(path)
        with (
            closing(Download(client, url, part, check)) as download,
            progress(f"{path.name}, MB") as advance,
        ):
            stream = io.BufferedReader(download)
            while stream.read(MB):
                advance()
        part.replace(path)
    return path


def partial_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.part")


@contextmanager
def discarding_if_damaged(path: Path, *errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except errors as error:
        path.unlink()
        raise UserError(
            f"The download {path.name} is damaged ({error}), and has been deleted. Run this again."
        ) from error
