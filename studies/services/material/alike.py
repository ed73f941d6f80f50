"""Makes uploads alike in the ways that a study asks for. A story's film is never changed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from compute.progress import Progress, tracked
from studies.models import Role, Stimulus, Study
from studies.services.material.files import adopt, facts_of

Changes = dict[str, Any]
# Containers round lengths and rates.
SAME_SECONDS, SAME_RATE = 0.05, 0.02


def outdated(study: Study, stimuli: Sequence[Stimulus]) -> dict[Stimulus, Changes]:
    """The uploads whose file is not yet the wanted one, each with the arguments of `make_alike`."""
    ready = [each for each in stimuli if each.width]
    wanted = {
        each: _changes(each.as_uploaded, group_facts, study.make_alike)
        for group in _groups(ready)
        for group_facts in [_targets(group)]
        for each in group
        if each.as_uploaded and (study.make_alike or each.made_alike)
    }
    return {each: changes for each, changes in wanted.items() if changes != each.made_alike}


def outdated_uploads(study: Study) -> dict[Stimulus, Changes]:
    """Reads the videos only where some are, or are to be, made alike."""
    is_asked = study.make_alike or study.stimuli.exclude(made_alike={}).exists()
    return outdated(study, list(study.stimuli.all())) if is_asked else {}


def _groups(stimuli: Sequence[Stimulus]) -> list[list[Stimulus]]:
    """The videos of an item, or all the evaluated ones where no item has two."""
    groups = defaultdict(list)
    real = [each.item for each in stimuli if each.role == Role.REAL]
    shares_items = len(set(real)) < len(real)
    for each in stimuli:
        groups[each.item if shares_items or each.role != Role.REAL else None].append(each)
    return list(groups.values())


def _targets(group: Sequence[Stimulus]) -> dict[str, Any]:
    """What all can be brought to without inventing pixels or frames, unless a story sets it."""
    facts = [each.as_uploaded or vars(each) for each in group]
    leading = [vars(each) for each in group if not each.as_uploaded] or facts
    sizes = [(each["width"], each["height"]) for each in leading]
    width, height = min(sizes, key=lambda size: (size[0] * size[1], size))
    scale = min(min(other[0] / width, other[1] / height) for other in sizes)
    size = [round(width * scale), round(height * scale)]
    return {
        "size": size
        if all(each["is_still"] for each in facts)
        else [max(2, side - side % 2) for side in size],
        "seconds": min((each["seconds"] for each in facts if not each["is_still"]), default=0),
        "frame_rate": min((each["frame_rate"] for each in leading if not each["is_still"]), default=0),
    }


def _changes(own: dict[str, Any], target: dict[str, Any], ways: Sequence[str]) -> Changes:
    changes: Changes = {}
    if Study.Alike.SIZE in ways and [own["width"], own["height"]] != target["size"]:
        changes["size"] = target["size"]
    if Study.Alike.LENGTH in ways and own["seconds"] > target["seconds"] + SAME_SECONDS > SAME_SECONDS:
        changes["seconds"] = target["seconds"]
    rate = target["frame_rate"]
    if (
        Study.Alike.FRAME_RATE in ways
        and rate
        and own["frame_rate"]
        and abs(own["frame_rate"] / rate - 1) > SAME_RATE
    ):
        changes["frame_rate"] = rate
    if Study.Alike.LOUDNESS in ways and own["loudness"] is not None:
        changes["loudness"] = True
    return changes


def make_uploads_alike(study: Study, progress: Progress) -> None:
    """Goes on until nothing is left, since the study may change meanwhile."""
    from compute.material.alike import make_alike

    while work := _work_left(study):
        for stimulus, changes in tracked(work, "Making videos alike", progress):
            before, unchanged, path = stimulus.own_path, stimulus.path_with({}), stimulus.path_with(changes)
            if not unchanged.exists():
                continue
            if changes:
                make_alike(unchanged, path, **changes)
            if adopt(stimulus, path, made_alike=changes, **facts_of(path)) and before != unchanged:
                before.unlink(missing_ok=True)


def _work_left(study: Study) -> list[tuple[Stimulus, Changes]]:
    study.refresh_from_db()
    work = outdated_uploads(study) if study.is_draft else {}
    return [(each, changes) for each, changes in work.items() if each.path_with({}).exists()]
