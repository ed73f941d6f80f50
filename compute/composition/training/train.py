"""Trains both streams on the time order of videos, saving its state after every epoch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from compute.composition.features import VideoFeatures
from compute.composition.network import STREAMS, save_network
from compute.composition.training.learner import Learner
from compute.composition.training.objective import Objective
from compute.composition.training.options import TrainingOptions
from compute.composition.training.sequences import FEWEST_CLIPS, Sampler
from compute.composition.weights import Card
from compute.errors import UserError
from compute.features.clip_features import WINDOW_SECONDS
from compute.files import content_key, written_by_rename
from compute.models.device import best_device, falls_back_to_cpu
from compute.progress import Progress

HELD_OUT_SHARE = 0.2
VALIDATION_SEQUENCES = 1000
BATCH_SIZE = 32


@dataclass(frozen=True)
class Trainer:
    feature_model: str
    options: TrainingOptions
    folder: Path
    progress: Progress

    def key(self, videos: Sequence[VideoFeatures]) -> str:
        """Leaves out the number of epochs, so that asking for more resumes the last run."""
        footage = sorted((features.video.digest, len(features)) for features in videos)
        return content_key(self.feature_model, self.options.model_dump(exclude={"epochs"}), footage)

    @falls_back_to_cpu
    def train(self, videos: Sequence[VideoFeatures], out: Path) -> Card:
        training, held_out = split(videos, self.options.seed)
        validation = self._sampler(held_out, 0).plain(VALIDATION_SEQUENCES)
        torch.manual_seed(self.options.seed)
        learners = {
            name: Learner(Objective.of(validation, name, best_device()), self.options) for name in STREAMS
        }
        checkpoint = self.folder / f"{self.key(videos)}.pt"
        for epoch in range(self._resume(checkpoint, learners) + 1, self.options.epochs + 1):
            if all(learner.has_stalled for learner in learners.values()):
                break
            self._run_epoch(epoch, training, learners)
            with written_by_rename(checkpoint) as scratch:
                torch.save(
                    {"epoch": epoch, **{name: each.state() for name, each in learners.items()}}, scratch
                )
        card = Card(
            feature_model=self.feature_model,
            streams={name: each.validation.accuracy(each.best) for name, each in learners.items()},
            options=self.options.model_dump(),
            seconds=sum(map(len, videos)) * WINDOW_SECONDS,
            videos={features.video.digest: features.video.path.name for features in videos},
        )
        save_network(nn.ModuleDict({name: each.best for name, each in learners.items()}), card, out)
        return card

    def _sampler(self, videos: Sequence[VideoFeatures], epoch: int) -> Sampler:
        gap = round(self.options.longest_gap / WINDOW_SECONDS)
        return Sampler(videos, self.options.length, gap, [self.options.seed, epoch])

    def _resume(self, checkpoint: Path, learners: dict[str, Learner]) -> int:
        """The number of epochs already done."""
        if not checkpoint.exists():
            return 0
        saved = torch.load(checkpoint, best_device(), weights_only=True)
        if saved["epoch"] > self.options.epochs:
            return 0
        for name, learner in learners.items():
            learner.restore(saved[name])
        return saved["epoch"]

    def _run_epoch(self, epoch: int, videos: Sequence[VideoFeatures], learners: dict[str, Learner]) -> None:
        """As many sequences as the footage has windows."""
        active = {name: learner for name, learner in learners.items() if not learner.has_stalled}
        sampler, stage = self._sampler(videos, epoch), _stage(epoch, learners)
        steps = math.ceil(sum(map(len, videos)) / BATCH_SIZE)
        for step in range(steps):
            self.progress(stage, step, steps)
            batch = sampler.augmented(BATCH_SIZE)
            for name, learner in active.items():
                learner.step(Objective.of(batch, name, best_device()))
        for learner in active.values():
            learner.validate()
        self.progress(stage, steps, steps)


def split(videos: Sequence[VideoFeatures], seed: int) -> tuple[list[VideoFeatures], list[VideoFeatures]]:
    """For training and for validation: by video, or by time where there is only one."""
    if len(videos) == 1:
        features = videos[0]
        cut = len(features) - max(FEWEST_CLIPS, round(len(features) * HELD_OUT_SHARE))
        if cut < FEWEST_CLIPS:
            raise UserError(
                f"A single video must last {2 * FEWEST_CLIPS * WINDOW_SECONDS:.1f} s to train on."
            )
        return [features[:cut]], [features[cut:]]
    by_content = sorted(videos, key=lambda features: features.video.digest)
    shuffled = [by_content[index] for index in np.random.default_rng(seed).permutation(len(videos))]
    cut = math.ceil(len(videos) * HELD_OUT_SHARE)
    return shuffled[cut:], shuffled[:cut]


def _stage(epoch: int, learners: dict[str, Learner]) -> str:
    scores = {name: learner.validation.accuracy(learner.best) for name, learner in learners.items()}
    streams = ", ".join(f"{name} {score.accuracy:.0%}" for name, score in scores.items())
    return f"Epoch {epoch}, from {streams} (chance {scores['motion'].chance:.0%})"
