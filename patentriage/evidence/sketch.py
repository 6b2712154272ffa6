"""A bit for each dimension of each vector (RaBitQ), for indexes too large to scan in full.

A search scans the sketch, a thirtieth of the size, and compares exactly what it shortlists.
"""

from typing import Any

import faiss
import numpy as np

from patentriage.evidence.embedder import DIMENSIONS

FROM_RECORDS = 50_000
SHORTLIST = 2000
_BATCH = 20_000


def sketch_of(vectors: Any) -> Any:
    sketch = faiss.IndexRaBitQ(DIMENSIONS, faiss.METRIC_INNER_PRODUCT)
    sketch.qb = 4  # bits for each dimension of a query; more are slower, and find no more
    total = vectors.ntotal
    sample = np.arange(0, total, total // _BATCH + 1)
    sketch.train(vectors.reconstruct_batch(sample))  # which only finds their centre
    for start in range(0, total, _BATCH):
        sketch.add(vectors.reconstruct_n(start, min(_BATCH, total - start)))
    return sketch
