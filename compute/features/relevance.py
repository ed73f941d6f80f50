"""How well each clip answers a search, from its picture and its words together."""

import re
from collections.abc import Sequence

import numpy as np

from compute.speech.matching import said_forms, searchable

WORD = re.compile(r"[^\W_]+")
PLURAL_ENDING = re.compile(r"(?<=ch|sh|ss)es$|(?<=x)es$|(?<!s)s$")
FILLER = {"a", "an", "and", "at", "by", "for", "from", "in", "is", "of", "on", "the", "to", "with"}
# Both are in standard deviations of the picture scores. A model's caption counts little, since it saw the
# same frame; a person's words can name what no picture shows, so a full match of them comes first.
MODEL_WORDS_WEIGHT = 1.0
PERSONS_WORDS_WEIGHT = 20.0
# Times the share of a query that is said in the clip, counted in letters, and again if it is said as typed.
SPOKEN_WEIGHT = 4.0
MIN_SPOKEN_SHARE = 0.5
# A query such as "someone says hello" asks only for its other words.
OF_SPEAKING = {"say", "says", "said", "saying", "someone", "somebody"}


def relevance(
    query: str, likeness: np.ndarray, model_texts: Sequence[str], persons_texts: Sequence[str]
) -> np.ndarray:
    """One score a clip. `likeness` is its best picture's cosine with the query, or NaN if it has none yet."""
    return (
        _standard_scores(likeness)
        + MODEL_WORDS_WEIGHT * coverage(query, model_texts)
        # Cubed, so that one shared word of several counts for little.
        + PERSONS_WORDS_WEIGHT * coverage(query, persons_texts) ** 3
    )


def spoken_relevance(query: str, spoken: Sequence[str]) -> np.ndarray:
    """To add to `relevance`. Each text is in the form that `searchable` gives."""
    phrase, keys = searchable(query), {key: said_forms(key) for key in spoken_keys(query)}

    def score(text: str) -> float:
        if phrase in text:
            return 2
        said = (key for key, forms in keys.items() if any(form in text for form in forms))
        share = sum(map(len, said)) / max(sum(map(len, keys)), 1)
        return share if share >= MIN_SPOKEN_SHARE else 0

    return SPOKEN_WEIGHT * np.array([score(text) if phrase and text else 0 for text in spoken])


def spoken_keys(query: str) -> list[str]:
    """The words to listen for, longest first."""
    words = {searchable(word).strip() for word in query.split()} - FILLER - OF_SPEAKING - {""}
    return sorted(set(map(_singular, words)), key=lambda word: (-len(word), word))


def _standard_scores(values: np.ndarray) -> np.ndarray:
    known = values[~np.isnan(values)]
    if not known.size:
        return np.zeros(len(values))
    return (np.nan_to_num(values, nan=known.min()) - known.mean()) / (known.std() or 1)


def coverage(query: str, texts: Sequence[str]) -> np.ndarray:
    """The share of the query's words that each text holds."""
    words = {_singular(word) for word in WORD.findall(query.casefold()) if word not in FILLER}
    folded, found = [text.casefold() for text in texts], np.zeros(len(texts))
    for word in words:
        pattern = re.compile(rf"(?<![^\W_]){re.escape(word)}(e?s)?(?![^\W_])")
        # The plain test is many times quicker, and rules out most texts.
        found += [word in text and bool(pattern.search(text)) for text in folded]
    return found / max(len(words), 1)


def _singular(word: str) -> str:
    return PLURAL_ENDING.sub("", word) if len(word) > 3 else word
