"""What the usual headings mean."""

import re
from collections.abc import Iterable


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


LABELS = ("rater", "item", "method", "criterion")
# What several methods are given to make their videos from.
SOURCES = _set("prompt src source videosrc srcvideo content")
ROLE_KEYS = {
    "rater": _set("rater participant subject worker observer annotator judge evaluator user respondent")
    | _set("viewer listener assessor reviewer voter prolificpid"),
    "item": _set("item video story clip clipset stimulus scene target image audio sample instance pvs file")
    | SOURCES,
    "method": _set("method system condition model algorithm approach hrc"),
    "criterion": _set("criterion criteria aspect question dimension"),
    "score": _set("score rating mos dmos"),
    "winner": _set("winner choice chosen preference preferred selected selection vote best better"),
    "loser": _set("loser"),
    "strength": _set("strength"),
}
CONTENDER = "(?:method|model|system|sys|condition|algorithm)"
SIDE_KEYS = {
    "a": re.compile(f"a|left|{CONTENDER}(a|1|left)|(left|first){CONTENDER}"),
    "b": re.compile(f"b|right|{CONTENDER}(b|2|right)|(right|second){CONTENDER}"),
}
CRITERIA = _set(
    "quality overall motion alignment consistency coherence fluency adequacy naturalness realism relevance "
    "faithfulness fidelity aesthetic aesthetics smoothness informativeness grammaticality clarity creativity "
    "engagement engagingness helpfulness correctness similarity intelligibility plausibility diversity "
    "complexity empathy surprise pace pacing interestingness attractiveness sharpness"
)
METHOD_NAMES = _set("ours our baseline base proposed gt groundtruth")
# Well-known models, and the words that the names of others end in. A version may follow: "Gen-3", "SDXL1".
MODEL_NAMES = _set(
    "sora pika runway gen kling veo luma hailuo minimax hunyuan wan mochi seedance vidu pixverse ltx cog "
    "cogvideo cogvideox videocrafter crafter modelscope zeroscope animatediff lavie lumiere opensora svd "
    "sdxl flux dall dalle imagen midjourney firefly emu gpt chatgpt claude gemini llama llava mistral qwen "
    "deepseek grok net gan diff diffusion former nerf vae"
)
SUMMARIES = _set("mean average avg mos median sd std stdev stddev sum total totals")
# Words in the headings of columns that hold neither answers nor what was asked about.
METADATA = SUMMARIES | _set(
    "ci se sem var variance n count votes time timestamp tstamp date datetime created updated started "
    "submitted duration seconds sec secs ms rt latency elapsed comment comments remark remarks note notes "
    "feedback reason explanation age gender sex country region city education occupation nationality "
    "consent email ip browser device channel trust width height fps frames unnamed"
)
# Columns that count or number things. They hold no scores, but one may stand for the rater or the item.
COUNTERS = _set(
    "id index idx no number num trial session seed repeat repetition rep run round block batch order "
    "position side turn page"
)
# Words in the headings of numbers that are no rater's scores, though they may be as small.
MEASURES = _set(
    "tie ties win wins loss losses rank ranking year years experience expertise familiar familiarity "
    "confidence correct gold attention clicks plays views likes attempts length size level version weight "
    "bitrate resolution group"
)
# Added by MTurk and Label Studio, and to the answers of a jsPsych survey.
PREFIX = re.compile(r"^(Input|Answer|data|response|responses)\.(?=.)", re.IGNORECASE)


def bare(heading: str) -> str:
    return PREFIX.sub("", heading)


def words(heading: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare(heading)).casefold())


def letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def key(heading: str) -> str:
    """A heading's letters and digits, without an ending such as “ID” or “name”."""
    return re.sub("(?<=.)(id|idx|index|name|url|path|file)$", "", "".join(words(heading)))


def role_of(heading: str) -> str | None:
    text = key(heading)
    sides = (side for side, pattern in SIDE_KEYS.items() if pattern.fullmatch(text))
    return next((role for role, keys in ROLE_KEYS.items() if text in keys), next(sides, None))


def are_criteria(names: Iterable[str]) -> bool:
    return all(CRITERIA.intersection(words(name)) for name in names)


def names_a_method(names: Iterable[str]) -> bool:
    return any(key(name) in METHOD_NAMES or "ours" in words(name) for name in names)


def names_a_model(headings: Iterable[str]) -> bool:
    return any(MODEL_NAMES.intersection(words(heading)) for heading in headings)


def is_metadata(heading: str) -> bool:
    """A long heading is a question's wording, in which such a word may mean anything."""
    parts = words(heading)
    return len(parts) <= 4 and not METADATA.isdisjoint(parts) and not are_criteria([heading])


def is_counter(heading: str) -> bool:
    parts = words(heading)
    return len(parts) <= 3 and not COUNTERS.isdisjoint(parts)


def is_summary(heading: str) -> bool:
    return not (SUMMARIES | {"ci", "se", "n", "count"}).isdisjoint(words(heading))


def series_of(heading: str) -> str:
    """The same for headings that differ only in their numbers."""
    return re.sub(r"\d+", "#", " ".join(words(heading)))
