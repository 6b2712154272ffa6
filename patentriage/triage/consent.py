"""Standing consent to escalate. It names one model at one address, and covers no other."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from patentriage import home, storage

if TYPE_CHECKING:  # every local run reads this module, and has no use for the llm package
    from patentriage.llm import Endpoint

FORMAT_VERSION = 1

TERMS = """\
Escalation sends each uncertain idea to {endpoint}.

Sent: its title and abstract, the classifier's label and confidence, and similar records from a \
public index; with --chart, also the chart against those records, which has the words of any claim \
that is charted. Records of a private index are withheld.

Retention: {retention}

What it buys: in the study that this tool follows, accuracy on uncertain cases rose from 53% to \
56%, where 50% is chance.

An unfiled invention is confidential: you may need your client's informed consent. Your answer \
covers this model at this address only, and never ideas scored by the starter model, which is \
unsure of most of them. `patentriage audit` lists each transfer, and `patentriage auth logout` \
withdraws consent."""

RETENTION = (
    "the recipient keeps the text as your agreement with it allows; this tool cannot see or delete "
    "it."
)
CLAUDE_RETENTION = (
    " Zero data retention is a contract that your organisation must hold. Even then it leaves out "
    "batches and models that require 30 days' retention (such as Opus 5.6), and flagged content "
    "can be kept for two years."
)


@dataclass(frozen=True)
class Consent:
    llm: str
    destination: str
    given: str  # when

    def __str__(self) -> str:
        return f"standing consent of {self.given[:10]}"

    def covers(self, endpoint: "Endpoint") -> bool:
        return (self.llm, self.destination) == (endpoint.name, endpoint.url)


def terms(endpoint: "Endpoint") -> str:
    retention = RETENTION + (CLAUDE_RETENTION if endpoint.provider == "anthropic" else "")
    return TERMS.format(endpoint=endpoint, retention=retention)


def _path() -> Path:
    return home.root() / "consent.json"


def standing() -> Consent | None:
    try:
        with storage.reading(_path(), FORMAT_VERSION, "Run: patentriage auth logout") as stored:
            return Consent(**stored)
    except FileNotFoundError:
        return None


def give(endpoint: "Endpoint") -> None:
    """Replaces any earlier consent."""
    consent = Consent(endpoint.name, endpoint.url, datetime.now(UTC).isoformat(timespec="seconds"))
    home.folder()
    storage.write_document(_path(), asdict(consent), FORMAT_VERSION)


def withdraw() -> bool:
    """False if there was none."""
    existed = _path().exists()
    _path().unlink(missing_ok=True)
    return existed
