from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from compute.options import checked_options


class TrainingOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    epochs: int = Field(default=20, ge=1, le=10_000, description="The most passes over the footage.")
    length: int = Field(default=10, ge=3, le=100, description="Clips in a training sequence.")
    longest_gap: float = Field(default=6, ge=0, le=600, description="Seconds left out between clips.")
    hidden: int = Field(default=100, ge=1, le=2000, description="Hidden units in each stream.")
    rate: float = Field(default=0.05, gt=0, le=1, description="The first learning rate.")
    momentum: float = Field(default=0.9, ge=0, lt=1, description="Of gradient descent.")
    weight_decay: float = Field(default=1e-7, ge=0, le=1, description="Of the recurrent network's weights.")
    shortcut: bool = Field(default=True, description="Turn this off for the network as the paper has it.")
    seed: int = Field(default=0, ge=0, lt=2**32, description="Sets the split and the examples.")


def training_options(given: Mapping[str, Any]) -> TrainingOptions:
    return checked_options(TrainingOptions, given, "Training")
