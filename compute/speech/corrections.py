"""A person's corrections of a transcript. They are kept by time, so they still apply to a new one."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import NamedTuple

from compute.speech.matching import UNSPACED, terms
from compute.speech.sentences import is_stop
from compute.speech.transcript import Word

WORD = re.compile(rf"\s*(?:[{UNSPACED}][^\s\w]*|[^\s{UNSPACED}]+)")


class Correction(NamedTuple):
    """What is said from `start` up to `end`, as timed words. None at all means that nothing is."""

    start: float
    end: float
    words: Sequence[Word]


def corrected(words: Sequence[Word], corrections: Sequence[Correction]) -> list[Word]:
    """Later corrections overrule earlier ones."""
    result = list(words)
    for start, end, typed in corrections:
        result = [*(word for word in result if not start <= word.middle < end), *typed]
    return sorted(result, key=lambda word: word.middle) if corrections else result


def correction(words: Sequence[Word], start: float, end: float, text: str) -> Correction:
    """Replaces the words in that range. Those that stay the same keep their times."""
    old = [word for word in words if start <= word.middle < end]
    is_spaced = not (old and not old[0].text.startswith(" ")) and not re.match(f"[{UNSPACED}]", text.strip())
    texts = WORD.findall(" " * is_spaced + " ".join(text.split()))
    if not texts:
        return Correction(start, end, [])
    new = _timed(texts, old or [Word(start, end, "")])
    closes = [*(is_stop(word.text) for word in new[:-1]), is_stop(new[-1].text) or not old or old[-1].closes]
    opens = [not old or old[0].opens, *closes[:-1]]
    flagged = zip(new, opens, closes, strict=True)
    return Correction(start, end, [word._replace(opens=first, closes=last) for word, first, last in flagged])


def _timed(texts: Sequence[str], old: Sequence[Word]) -> list[Word]:
    groups: list[tuple[list[Word], list[str]]] = []
    matcher = SequenceMatcher(
        None, [_bare(word.text) for word in old], list(map(_bare, texts)), autojunk=False
    )
    for _, first, stop, new_first, new_stop in matcher.get_opcodes():
        if stop - first == new_stop - new_first:
            groups += [([old[first + at]], [texts[new_first + at]]) for at in range(stop - first)]
        elif groups and (first == stop or not groups[-1][0]):
            # An added word shares the time of the word before it.
            groups[-1][0].extend(old[first:stop])
            groups[-1][1].extend(texts[new_first:new_stop])
        else:
            groups.append((list(old[first:stop]), list(texts[new_first:new_stop])))
    if not groups[0][0]:
        # A first word that is added shares the time of the next.
        groups[:2] = [(groups[1][0], groups[0][1] + groups[1][1])]
    return [word for replaced, typed in groups if typed for word in _spread(typed, replaced)]


def _spread(texts: Sequence[str], over: Sequence[Word]) -> list[Word]:
    start, seconds = over[0].start, over[-1].end - over[0].start
    letters = list(accumulate(map(len, texts), initial=0))
    times = [round(start + seconds * count / letters[-1], 3) for count in letters]
    return [Word(*pair, text) for pair, text in zip(pairwise(times), texts, strict=True)]


def _bare(text: str) -> str:
    return "".join(terms(text))
