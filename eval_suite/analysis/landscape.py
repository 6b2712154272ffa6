"""A t-SNE map of the test rows' embeddings."""

import numpy as np

from eval_suite.analysis.methods import Figures
from eval_suite.cases.selection import Cases
from patentriage.render.console import notice

POINTS = 1500
PERPLEXITY = 30


def landscape(cases: Cases) -> Figures | None:
    from sklearn.manifold import TSNE

    rows = np.sort(cases.test.drop_duplicates("kin").nsmallest(POINTS, "lot").index)
    if len(rows) <= PERPLEXITY:
        return None
    notice("Drawing the t-SNE map.")
    # On unit vectors Euclidean distance ranks as cosine similarity does.
    tsne = TSNE(perplexity=PERPLEXITY, max_iter=500, random_state=0)
    x, y = tsne.fit_transform(cases.vectors[rows]).astype(float).round(2).T.tolist()
    return {
        "x": x,
        "y": y,
        "adverse": cases.adverse[rows].tolist(),
        "risk": cases.risk[rows].tolist(),
    }
