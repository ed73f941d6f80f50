"""A collection's topics by latent Dirichlet allocation, as in VISIAR's Table 2."""

import math
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

MOST_TOPICS = 20
TEXTS_PER_TOPIC = 8
KEYWORDS = 3
# A page waits for the fit, so a large collection's is made on an even sample.
MOST_FITTED_TEXTS = 1000
# Captions use these about any picture at all.
CAPTION_WORDS = {
    *("appears", "background", "captures", "clip", "close", "depicts", "featuring", "features", "foreground"),
    *(
        "image",
        "large",
        "photo",
        "picture",
        "scene",
        "seen",
        "shot",
        "showing",
        "shows",
        "small",
        "video",
        "visible",
    ),
}


class Topic(TypedDict):
    keywords: list[str]
    members: list[int]


def find_topics(texts: Sequence[str]) -> list[Topic]:
    """Largest first. A text is a member of its strongest topic, by index, the most typical first.

    A text that shares no word with another belongs to none.
    """
    stop_words = list(ENGLISH_STOP_WORDS | CAPTION_WORDS)
    vectorizer = CountVectorizer(stop_words=stop_words, min_df=2, binary=True)
    try:
        counts = vectorizer.fit_transform(texts)
    except ValueError:
        return []
    count = int(np.clip(len(texts) // TEXTS_PER_TOPIC, 2, MOST_TOPICS))
    sample = counts[:: math.ceil(len(texts) / MOST_FITTED_TEXTS)]
    shares = LatentDirichletAllocation(count, random_state=0).fit(sample).transform(counts)
    strongest = np.where(counts.getnnz(axis=1) > 0, shares.argmax(axis=1), -1)
    words = vectorizer.get_feature_names_out()
    topics = []
    for topic in set(strongest) - {-1}:
        members = sorted(np.flatnonzero(strongest == topic).tolist(), key=lambda index: -shares[index, topic])
        uses = np.asarray(counts[members].sum(axis=0)).ravel()
        commonest = np.argsort(-uses, kind="stable")[:KEYWORDS]
        topics.append(
            Topic(keywords=[str(words[index]) for index in commonest if uses[index]], members=members)
        )
    return sorted(topics, key=lambda topic: -len(topic["members"]))
