"""Whisper's text and token times for a batch of sounds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy.ndimage import median_filter
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from compute.audio.silero import RATE
from compute.errors import UserError
from compute.models.device import falls_back_to_cpu, kept_loaded, load_model
from compute.models.hub import fetch_model
from compute.models.speech.beams import WIDTH, BeamSearch
from compute.models.speech.whisper_decoder import Decoder
from compute.progress import silent

# The encoder gives one state for this many samples.
STATE_SAMPLES = 320
# Faster than anyone speaks in any language, so more tokens are a loop.
MAX_TOKENS_A_SECOND, SPARE_TOKENS = 14, 12


class Hypothesis(NamedTuple):
    tokens: list[int]
    times: list[float]  # Where each token starts, and where the last one ends.
    language: str
    log_probability: float  # The mean over its tokens.
    no_speech: float  # The model's own probability that nobody speaks.


class Whisper:
    def __init__(self, name: str) -> None:
        self.model = load_model(WhisperForConditionalGeneration, name, silent)
        self.processor = WhisperProcessor.from_pretrained(fetch_model(name))
        self.settings = self.model.generation_config
        if not (
            getattr(self.settings, "lang_to_id", None) and getattr(self.settings, "alignment_heads", None)
        ):
            raise UserError(f"{name} is not a multilingual Whisper model that can time its words.")
        self.end = self.processor.tokenizer.eos_token_id

    @torch.inference_mode()
    def hear(self, sounds: Sequence[np.ndarray]) -> list[Hypothesis]:
        """Each sound is mono at RATE, and at most 30 s long."""
        states = torch.cat([self._encoded(sound) for sound in sounds])
        limits = [round(len(sound) / RATE * MAX_TOKENS_A_SECOND) + SPARE_TOKENS for sound in sounds]
        guesses = self._decoded(states, limits)
        return [
            guess._replace(times=self._times(guess, own[None], len(sound) // STATE_SAMPLES))
            for guess, own, sound in zip(guesses, states, sounds, strict=True)
        ]

    def _encoded(self, sound: np.ndarray) -> torch.Tensor:
        spectrum = self.processor.feature_extractor(sound, sampling_rate=RATE, return_tensors="pt")
        return self.model.model.encoder(spectrum.input_features.to(self.model.device, self.model.dtype))[0]

    def _prompt(self, language: str) -> list[int]:
        settings = self.settings
        return [
            settings.decoder_start_token_id,
            settings.lang_to_id[f"<|{language}|>"],
            settings.task_to_id["transcribe"],
            settings.no_timestamps_token_id,
        ]

    def _logits(self, decoder: Decoder, tokens: list[list[list[int]]]) -> torch.Tensor:
        return self.model.proj_out(decoder(torch.tensor(tokens, device=self.model.device))).float()

    def _decoded(self, states: torch.Tensor, limits: list[int]) -> list[Hypothesis]:
        settings, decoder = self.settings, Decoder(self.model.model.decoder, states)
        logits = self._logits(decoder, [[[settings.decoder_start_token_id]] for _ in limits])[:, 0]
        no_speech = logits.softmax(1)[:, settings.no_timestamps_token_id - 1].tolist()
        names = [name.strip("<|>") for name in settings.lang_to_id]
        languages = [names[at] for at in logits[:, list(settings.lang_to_id.values())].argmax(1).tolist()]
        decoder.restart()
        searches = [BeamSearch(self.end, limit) for limit in limits]
        self._search(decoder, searches, [[self._prompt(language)] for language in languages])
        return [
            Hypothesis(search.best.tokens, [], language, search.best.mean, silence)
            for search, language, silence in zip(searches, languages, no_speech, strict=True)
        ]

    def _search(self, decoder: Decoder, searches: list[BeamSearch], inputs: list[list[list[int]]]) -> None:
        """A sound leaves the batch once its search has ended."""
        banned = torch.zeros(self.model.config.vocab_size, device=self.model.device)
        # Sound descriptions such as "[Music]" begin with one of the suppressed tokens.
        banned[self.settings.suppress_tokens] = banned[self.end + 1 :] = -torch.inf
        banned_first = banned.clone()
        banned_first[self.settings.begin_suppress_tokens] = -torch.inf
        while searches:
            logits = self._logits(decoder, inputs) + (banned if searches[0].beams[0].tokens else banned_first)
            scores, tokens = logits.log_softmax(2).topk(2 * WIDTH)
            parents = list(map(BeamSearch.advance, searches, scores.tolist(), tokens.tolist()))
            going = [at for at, each in enumerate(parents) if each]
            decoder.keep(going, [at * logits.shape[1] + parent for at in going for parent in parents[at]])
            searches = [searches[at] for at in going]
            inputs = [[beam.tokens[-1:] for beam in search.beams] for search in searches]

    def _times(self, guess: Hypothesis, states: torch.Tensor, heard: int) -> list[float]:
        """From the attention of those heads that the model's makers found to follow the sound."""
        prompt, decoder = self._prompt(guess.language), Decoder(self.model.model.decoder, states)
        decoder(torch.tensor([[[*prompt, *guess.tokens, self.end]]], device=states.device))
        heads = [decoder.attention(layer, head, heard) for layer, head in self.settings.alignment_heads]
        weights = torch.stack(heads).cpu().numpy()
        weights = (weights - weights.mean(1, keepdims=True)) / (weights.std(1, keepdims=True) + 1e-9)
        # The row before a token is the one that predicts it, and so attends to its sound.
        rows = weights.mean(0)[len(prompt) - 1 : -1]
        starts = _monotonic_starts(median_filter(rows, (1, self.model.config.median_filter_width)))
        return [start * STATE_SAMPLES / RATE for start in starts]


@kept_loaded
def whisper(name: str) -> Whisper:
    return Whisper(name)


@falls_back_to_cpu
def hear(name: str, sounds: Sequence[np.ndarray]) -> list[Hypothesis]:
    return whisper(name).hear(sounds)


def _monotonic_starts(scores: np.ndarray) -> list[int]:
    """The column at which each row takes over, on the path through the rows in order with the highest sum."""
    totals = np.cumsum(np.pad(scores, ((0, 0), (1, 0))), axis=1, dtype=float)
    best, entries = totals[0], []
    for row in totals[1:]:
        entries.append(best - row)
        best = row + np.maximum.accumulate(entries[-1])
    starts = [scores.shape[1]]
    for entry in reversed(entries):
        starts.append(int(entry[: starts[-1] + 1].argmax()))
    return [0, *reversed(starts[1:])]
