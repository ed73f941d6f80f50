"""A collection's topics by latent Dirichlet allocation, as in VISIAR's Table 2."""

import math
from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
from scipy.special import digamma
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfTransformer

MOST_TOPICS = 20
TEXTS_PER_TOPIC = 8
KEYWORDS = 3
PASSES = 5
# A page waits for the fit, so a large collection's is made on an even sample.
MOST_FITTED_TEXTS = 1000
# Captions use these about any picture at all.
CAPTION_WORDS = """
    appears background camera captures center clip close creating depicts distance featuring features
    foreground group image large looking photo photograph picture possibly scene seen shot showing shown
    shows small surrounded video view visible wearing
    black blue brown gray green grey pink red white yellow clear dark light
"""


class Topic(TypedDict):
    keywords: list[str]
    members: list[int]


def find_topics(texts: Sequence[str]) -> list[Topic]:
    """Largest first. A text is a member of its strongest topic, by index, the most typical first.

    A text that shares no word with another belongs to none.
    """
    stop_words = [*ENGLISH_STOP_WORDS, *CAPTION_WORDS.split()]
    vectorizer = CountVectorizer(stop_words=stop_words, min_df=2, binary=True)
    try:
        counts = vectorizer.fit_transform(texts)
    except ValueError:
        return []
    sample = counts[:: math.ceil(len(texts) / MOST_FITTED_TEXTS)]
    model = _fit(sample, min(max(2, len(texts) // TEXTS_PER_TOPIC), MOST_TOPICS, counts.shape[1]))
    shares = model.transform(counts)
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


def _fit(counts: Any, topic_count: int) -> LatentDirichletAllocation:
    """On one-sentence texts LDA barely leaves its random start, so it starts from a factorization instead."""
    weights = TfidfTransformer().fit_transform(counts)
    # Where texts repeat exactly, NMF takes the root of an error that has rounded below zero, and ignores it.
    with np.errstate(invalid="ignore"):
        shares = NMF(topic_count, init="nndsvda", tol=0.01, random_state=0).fit_transform(weights)
    start = np.eye(topic_count)[shares.argmax(axis=1)].T @ counts + 1 / topic_count
    # With no decay and one batch, each partial fit is a pass of batch LDA.
    size = counts.shape[0]
    model = LatentDirichletAllocation(
        topic_count, learning_decay=0, batch_size=size, total_samples=size, random_state=0
    )
    model.partial_fit(counts)
    model.components_ = start
    model.exp_dirichlet_component_ = np.exp(digamma(start) - digamma(start.sum(axis=1, keepdims=True)))
    for _ in range(PASSES):
        model.partial_fit(counts)
    return model
