"""A small album in words, on three subjects, for tests of all that follows the describing of clips."""

import numpy as np
from PIL import Image

from compute.asset import Asset
from tests.media import scene

SUBJECTS = {
    "sea": [
        "A surfer is riding a wave in the ocean.",
        "Waves are breaking on a sandy beach.",
        "A surfer is walking along the beach with a surfboard.",
        "The sun is setting over the ocean and the beach.",
    ],
    "kitchen": [
        "A cook is chopping onions in a kitchen.",
        "A cook is stirring a pot of soup in a kitchen.",
        "A cook is serving a bowl of soup.",
        "Vegetables are frying in a pan in a kitchen.",
    ],
    "race": [
        "A red race car is speeding down a track.",
        "Race cars are waiting at the start of a track.",
        "A race car is crossing the finish line.",
        "A driver is climbing into a race car.",
    ],
}
MOODS = {"sea": "calm", "kitchen": "hungry", "race": "thrill"}
DESCRIPTIONS = [description for descriptions in SUBJECTS.values() for description in descriptions]


def subject_of(description):
    return next(subject for subject, descriptions in SUBJECTS.items() if description in descriptions)


def picture_vector(description, width=768):
    """Close for clips of one subject, as an image model's would be."""
    noise = np.random.default_rng(DESCRIPTIONS.index(description)).standard_normal(width, np.float32)
    vector = noise / np.sqrt(width) / 2
    vector[list(SUBJECTS).index(subject_of(description))] += 1
    return (vector / np.linalg.norm(vector)).astype(np.float32)


def album(folder):
    assets = []
    for number, description in enumerate(DESCRIPTIONS):
        frame = folder / f"{number}.jpg"
        Image.fromarray(scene(seed=number)).save(frame)
        tags = (subject_of(description), MOODS[subject_of(description)], "daylight")
        assets.append(
            Asset(100 + number, (frame,), picture_vector(description), description, tags, ("move",))
        )
    return assets
