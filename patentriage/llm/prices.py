"""Prices, and token counts made offline: asking a provider to count would send it the text."""

import io
import math
import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

from patentriage import home, storage
from patentriage.errors import UserError
from patentriage.intake.decoding import decode
from patentriage.llm.messages import Request

FORMAT_VERSION = 1
SHIPPED = Path(__file__).with_name("prices.toml")
BATCH_DISCOUNT = 0.5

BYTES_PER_TOKEN = 3.3
FRAMING_TOKENS = 500  # room for what a provider adds: role markers, its own words on the schema
LIKELY_PAGE_TOKENS, MOST_PAGE_TOKENS = 3000, 9000  # a PDF page's text and its image


@dataclass(frozen=True)
class Price:
    """US$ per million tokens. Some models charge a multiple for a long prompt."""

    source: str
    input: float
    output: float
    long_from: float = math.inf
    long_factor: float = 1

    def __post_init__(self) -> None:
        amounts = (self.input, self.output, self.long_factor)
        if not (all(0 <= amount < math.inf for amount in amounts) and self.long_from >= 0):
            raise ValueError("a price is a number, and not below 0")

    def of(self, input_tokens: int, output_tokens: int) -> float:
        factor = self.long_factor if input_tokens >= self.long_from else 1
        return factor * (input_tokens * self.input + output_tokens * self.output) / 1e6

    def likely(self, request: Request) -> float:
        return self.of(likely_input(request), min(request.expected_tokens, request.max_tokens))

    def at_most(self, request: Request) -> float:
        """No token is shorter than a byte, and no reply is longer than its limit."""
        text = _bytes(request) + FRAMING_TOKENS
        return self.of(text + _pages(request.pdf) * MOST_PAGE_TOKENS, request.max_tokens)


def users_table() -> Path:
    return home.root() / "prices.toml"


def lookup(name: str) -> Price | None:
    for path in (users_table(), SHIPPED):
        for pattern, price in _read(path).items():
            if fnmatchcase(name, pattern):
                return price
    return None


def _read(path: Path) -> dict[str, Price]:
    if not path.exists():
        return {}
    try:
        table = tomllib.loads(decode(path.read_bytes()))
        storage.check_version(path, table.get("format_version", FORMAT_VERSION), FORMAT_VERSION)
        source = f"prices of {table['date']}" if path == SHIPPED else "your prices"
        return {name: Price(source, **entry) for name, entry in table["prices"].items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(
            f"{path} is not a price table ({error}). Under [prices], it has lines such as "
            '"openai/NAME" = { input = 2, output = 10 }, in US$ per million tokens.'
        ) from error


def likely_input(request: Request) -> int:
    return math.ceil(_bytes(request) / BYTES_PER_TOKEN) + _pages(request.pdf) * LIKELY_PAGE_TOKENS


def _bytes(request: Request) -> int:
    return len((request.system_with_schema + request.user).encode(errors="replace"))


@lru_cache(maxsize=16)
def _pages(pdf: bytes | None) -> int:
    if pdf is None:
        return 0
    from pypdf import PdfReader

    return len(PdfReader(io.BytesIO(pdf)).pages)
