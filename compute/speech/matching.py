"""Finds a phrase among spoken words, whatever their case, accents and punctuation."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from compute.speech.transcript import Word

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
LATIN_ACCENT = re.compile("[\u0300-\u036f]")


def terms(text: str) -> list[str]:
    plain = unicodedata.normalize("NFC", LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))
    kept = "".join(
        "" if letter in "'\u2019" else letter if unicodedata.category(letter)[0] in "LMN" else " "
        for letter in plain
    )
    return re.findall(rf"[{UNSPACED}]|[^ {UNSPACED}]+", kept)


def searchable(text: str) -> str:
    """One text holds another's words, whole and in order, if it holds it in this form."""
    return f" {' '.join(found)} " if (found := terms(text)) else ""


def said_forms(phrase: str) -> list[str]:
    """As `searchable` gives them. Its last word may be said in the plural."""
    form = searchable(phrase)
    return [f"{form[:-1]}{ending} " for ending in ("", "s", "es")] if form else []


def first_said(words: Sequence[Word], phrases: Sequence[str]) -> int | None:
    """The index of the word at which the first of the phrases that is said at all begins."""
    texts = [searchable(word.text)[:-1] for word in words]
    said, ends = f"{''.join(texts)} ", list(accumulate(map(len, texts)))
    places = (said.find(form) for phrase in phrases for form in said_forms(phrase))
    return next((bisect(ends, at) for at in places if at >= 0), None)
