"""Texts as word numbers, made once for both TF-IDF and the search for near-duplicates."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from patentriage.stats.ranking import Array

_WORDS_ONLY = bytes(code if chr(code).isalnum() or code > 127 else 32 for code in range(256))


@dataclass(frozen=True)
class Words:
    numbers: Array  # of every word of every text, in order
    texts: Array  # the text that each is in
    count: int  # of texts

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Words":
        """Arrow splits ten million words in a second, where a regular expression takes ten."""
        cleaned = [text.lower().encode().translate(_WORDS_ONLY).strip() for text in texts]
        lists = pc.ascii_split_whitespace(pa.array(cleaned, pa.large_string()))
        numbers = pc.dictionary_encode(pc.list_flatten(lists)).indices.to_numpy()
        return cls(numbers, pc.list_parent_indices(lists).to_numpy().astype(np.int32), len(cleaned))

    def counts(self) -> csr_array:
        """A row for each text, and a column for each word."""
        shape = self.count, self.numbers.max(initial=0) + 1
        return csr_array((np.ones(len(self.texts), np.float32), (self.texts, self.numbers)), shape)
