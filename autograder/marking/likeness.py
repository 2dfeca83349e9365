"""Puts answers in an order in which like ones stand together. It never gives a mark."""

from functools import lru_cache
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

# Comparing every pair takes quadratic time and memory, so a larger class is halved first.
MOST_COMPARED = 1000
LONGEST_READ = 3000


@lru_cache(maxsize=32)
def like_order(texts: tuple[str, ...]) -> list[int]:
    """The places of the texts, as the leaves of a tree of their shared words and phrases."""
    if len(texts) < 3:
        return list(range(len(texts)))
    # The added word gives a vocabulary to answers that have none.
    vectors = TfidfVectorizer(
        token_pattern=r"\w{1,6}", ngram_range=(1, 2), sublinear_tf=True
    ).fit_transform(f"{text[:LONGEST_READ]} _" for text in texts)
    return [int(place) for place in _ordered(vectors, np.arange(len(texts)))]


def _ordered(vectors: Any, places: np.ndarray) -> np.ndarray:
    part = vectors[places]
    if len(places) > MOST_COMPARED and part.shape[1] > 2:
        # The first direction is what all answers share. The second is where they differ most.
        spread = TruncatedSVD(2, random_state=0).fit_transform(part)[:, 1]
        halves = np.array_split(places[np.argsort(spread, kind="stable")], 2)
        return np.concatenate([_ordered(vectors, half) for half in halves])
    distances = np.maximum(1 - (part @ part.T).toarray(), 0)
    return places[leaves_list(linkage(squareform(distances, checks=False), "average"))]
