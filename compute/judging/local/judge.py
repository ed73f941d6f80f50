"""A judge that scores from image embeddings, since a small language model's ratings are close to random."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from compute.judging.film import FilmSample, JudgedFilm
from compute.judging.judge import Basis, Judge, Presentation, preference
from compute.judging.local import APPEARANCE_MODEL
from compute.judging.local.encoder import FrameEncoder
from compute.judging.local.measures import ANCHOR_CURVE, MEASURE_DESCRIPTIONS, Measures
from compute.judging.qualities import ORDER, PROMPT_FIT, REFERENCE_FIT, QualityMatch, match_quality
from compute.language.replies import ReplyStore
from compute.rubric import RubricCriterion

# SigLIP reads 64 tokens, so a longer prompt is read in parts of this many characters.
PROMPT_PART = 200
GUESS = "A guess: how much more the frames look like the words for its top score than for its lowest."


class LocalJudge(Judge):
    # It only favours similar neighbours, which does not tell a true order from a shuffled one.
    sees_order = False

    def __init__(
        self, replies: ReplyStore, model: str | None = None, films: Sequence[JudgedFilm] = ()
    ) -> None:
        """`films` are those of the run. They decide which measures a criterion can have."""
        self.name = model or APPEARANCE_MODEL
        self.encoder = FrameEncoder(self.name, replies)
        self.is_story = not (films and all(film.is_continuous for film in films))
        self.fits = [PROMPT_FIT] * any(film.conditioning.prompt for film in films)
        self.fits += [REFERENCE_FIT] * any(film.conditioning.reference for film in films)

    def rate(
        self, stage: str, samples: Sequence[FilmSample], criteria: Sequence[RubricCriterion]
    ) -> np.ndarray:
        measures, columns = self._measures(samples), []
        for criterion in criteria:
            if match := self._match(criterion):
                shares = np.array([_weighted_score(measured, match) for measured in measures])
            else:
                shares = self._guesses(samples, criterion)
            columns.append(criterion.low + (criterion.high - criterion.low) * shares.clip(0, 1))
        return np.column_stack(columns)

    def choose(
        self, stage: str, pairs: Sequence[Presentation], criteria: Sequence[RubricCriterion]
    ) -> np.ndarray:
        scores = self.rate(stage, [sample for pair in pairs for sample in pair], criteria)
        return preference(scores[::2] - scores[1::2])

    def basis(self, criterion: RubricCriterion) -> Basis:
        if not (match := self._match(criterion)):
            return Basis(GUESS, is_guess=True)
        parts = ", ".join(
            f"{weight:.0%} {MEASURE_DESCRIPTIONS[name]}" for name, weight in match.quality.weights.items()
        )
        return Basis(f"{parts}{', reversed' * match.is_reversed}.", is_about_order=match.quality is ORDER)

    def _match(self, criterion: RubricCriterion) -> QualityMatch | None:
        return match_quality(criterion, self.fits, is_story=self.is_story)

    def _measures(self, samples: Sequence[FilmSample]) -> list[Measures]:
        appearance = self.encoder.appearance_vectors(
            frame for sample in samples for pair in sample.frame_pairs for frame in pair
        )
        titled = [sample for sample in samples if sample.title]
        contents = self.encoder.content_vectors(frame for sample in titled for frame in sample.frames)
        titles = self.encoder.text_vectors(sample.title for sample in titled)

        def measured(sample: FilmSample) -> Measures:
            seen = np.array([[appearance[frame] for frame in pair] for pair in sample.frame_pairs])
            if not sample.title:
                return Measures.of(seen, None)
            return Measures.of(seen, [contents[frame] for frame in sample.frames] @ titles[sample.title])

        fits = zip(samples, self._prompt_cosines(samples), self._reference_cosines(samples), strict=True)
        return [
            replace(measured(sample), prompt_similarity=prompt, reference_similarity=reference)
            for sample, prompt, reference in fits
        ]

    def _prompt_cosines(self, samples: Sequence[FilmSample]) -> list[float | None]:
        parts = {
            prompt: textwrap.wrap(prompt, PROMPT_PART)
            for prompt in {each.conditioning.prompt for each in samples}
        }
        words = self.encoder.text_vectors(part for each in parts.values() for part in each)
        contents = self.encoder.content_vectors(
            frame for each in samples if each.conditioning.prompt for frame in each.frames
        )
        return [
            float(np.mean([contents[frame] @ words[part] for frame in each.frames for part in own]))
            if (own := parts[each.conditioning.prompt])
            else None
            for each in samples
        ]

    def _reference_cosines(self, samples: Sequence[FilmSample]) -> list[float | None]:
        seen = self.encoder.appearance_vectors(
            frame
            for each in samples
            if each.conditioning.reference
            for frame in (*each.frames, *each.conditioning.reference)
        )
        return [
            float(np.mean([max(seen[frame] @ seen[other] for other in reference) for frame in each.frames]))
            if (reference := each.conditioning.reference)
            else None
            for each in samples
        ]

    def _guesses(self, samples: Sequence[FilmSample], criterion: RubricCriterion) -> np.ndarray:
        low = f"a scene without {criterion.name}. {criterion.anchors.get(criterion.low, '')}"
        high = f"a scene with great {criterion.name}. {criterion.anchors.get(criterion.high, '')}"
        contents = self.encoder.content_vectors(frame for sample in samples for frame in sample.frames)
        words = self.encoder.text_vectors([low, high])
        scenes = [np.mean([contents[frame] for frame in sample.frames], axis=0) for sample in samples]
        return np.interp(scenes @ (words[high] - words[low]), *ANCHOR_CURVE)


def _weighted_score(measures: Measures, match: QualityMatch) -> float:
    share = sum(weight * getattr(measures, name) for name, weight in match.quality.weights.items())
    return 1 - share if match.is_reversed else share
