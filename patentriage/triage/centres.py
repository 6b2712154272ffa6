"""The USPTO's technology centres, and which of them is likely to examine an idea."""

import re
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from patentriage.errors import UserError
from patentriage.stats.ranking import Array

CENTRES = {
    "1600": "biotechnology and organic chemistry",
    "1700": "chemical and materials engineering",
    "2100": "computer architecture and software",
    "2400": "networks and security",
    "2600": "communications",
    "2800": "semiconductors, electrical and optical systems",
    "2900": "designs",
    "3600": "transport, construction and e-commerce",
    "3700": "mechanical engineering and medical devices",
}
VOTERS = 10
FILE = "centres.npz"
_CHUNK = 1024


def centre_of(art_unit: str) -> str:
    """Art unit 2128 is in centre 2100. Anything else gives ""."""
    found = re.search(r"(?<!\d)(\d\d)\d\d(?!\d)", art_unit)
    return centre if found and (centre := f"{found[1]}00") in CENTRES else ""


@dataclass(frozen=True)
class Locator:
    """Embeddings of applications whose centres are known. It holds no text and no id."""

    vectors: Array
    centres: Array

    @classmethod
    def read(cls, folder: Path) -> "Locator":
        try:
            with np.load(folder / FILE, allow_pickle=False) as stored:
                return cls(stored["vectors"].astype(np.float32), stored["centres"])
        except (OSError, EOFError, ValueError, KeyError, BadZipFile) as error:
            raise UserError(
                f"{folder / FILE} is missing or damaged. Run `patentriage thresholds` again."
            ) from error

    def write(self, folder: Path) -> None:
        np.savez(folder / FILE, vectors=self.vectors.astype(np.float16), centres=self.centres)

    def locate(self, queries: Array, kin: tuple[Array, Array] | None = None) -> Array:
        """The centre that the nearest applications vote for, each by its similarity.

        `kin` numbers the families of the queries and of the applications; relatives do not vote.
        """
        names, centre = np.unique(self.centres, return_inverse=True)
        voters = min(VOTERS, len(centre))
        votes = np.zeros((len(queries), len(names)))
        for start in range(0, len(queries), _CHUNK):
            rows = np.arange(len(queries))[start : start + _CHUNK]
            similarity = queries[rows] @ self.vectors.T
            if kin:
                similarity[kin[0][rows, None] == kin[1]] = 0
            nearest = np.argpartition(similarity, -voters)[:, -voters:]
            weights = np.take_along_axis(similarity, nearest, axis=1)
            np.add.at(votes, (rows[:, None], centre[nearest]), weights)
        return np.asarray(names[votes.argmax(axis=1)])
