"""Clips as methods see them, with the signals that they ask for. What is missing is computed here."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from compute.asset import Asset, Place
from compute.edit import Part
from compute.excerpt import Excerpt
from compute.signals.description import DESCRIPTION
from compute.signals.signal import Signal, SignalContext, Value
from compute.signals.store import SignalReader, signal_values
from compute.signals.tags import TAGS
from compute.signals.transcript import TRANSCRIPT
from storyapp.models import Clip
from storyapp.services.media.frames import clip_frames, part_excerpt
from storyapp.services.media.originals import original_path
from storyapp.services.signals.clip_fields import is_due
from storyapp.services.signals.store import DatabaseStore, forget_values, has_value, stored_values

SHOOTING_COLUMNS = (
    *("is_photo", "captured_at", "utc_offset", "has_time_of_day"),
    *("latitude", "longitude", "place_names"),
)


def as_asset(clip: Clip, signals: Mapping[str, Any] | None = None) -> Asset:
    """Opens no file."""
    return Asset(
        id=clip.pk,
        excerpt=clip.excerpt,
        frames=clip_frames(clip),
        signals={**(signals or {}), DESCRIPTION.name: clip.description},
        description=clip.description,
        tags=tuple(clip.tags),
        verbs=tuple(verb for _, verb, _ in clip.understanding.get("actions", []) if verb),
        name=str(clip),
        best_seconds=clip.best_seconds,
        speech=clip.speech,
        **shooting_facts(clip.source, clip.start),
    )


def shooting_facts(source: Any, start: float) -> dict[str, Any]:
    """An asset's fields, from a `Source` or a row of its SHOOTING_COLUMNS."""
    position = source.latitude, source.longitude
    return {
        "is_photo": source.is_photo,
        "filmed_at": source.captured_at.timestamp() + start if source.captured_at else None,
        "utc_offset": source.utc_offset,
        "has_time_of_day": source.has_time_of_day,
        "place": None if None in position else Place(*position, tuple(source.place_names)),
    }


def as_assets(clips: Sequence[Clip], signals: Sequence[Signal], context: SignalContext) -> list[Asset]:
    ensure_signals(clips, signals, context)
    values = {signal.name: stored_values(signal, clips, context) for signal in signals}
    return [as_asset(clip, {name: each.get(clip.pk) for name, each in values.items()}) for clip in clips]


def transcriber(clips: Sequence[Clip], context: SignalContext) -> Callable[[Sequence[Asset]], list[Asset]]:
    """Gives assets of these clips their words."""
    by_id = {clip.pk: clip for clip in clips}

    def transcribed(assets: Sequence[Asset]) -> list[Asset]:
        ensure_signals([by_id[pk] for pk in sorted({asset.id for asset in assets})], [TRANSCRIPT], context)
        return [replace(asset, speech=by_id[asset.id].speech) for asset in assets]

    return transcribed


def due_clips(signal: Signal, clips: Sequence[Clip], context: SignalContext) -> list[Clip]:
    """Those for which the signal is still to be computed."""
    rows = Clip.objects.filter(
        has_value(signal, context), collection__in={clip.collection_id for clip in clips}
    )
    stored = set(rows.values_list("pk", flat=True))
    return [clip for clip in clips if is_due(clip, signal, clip.pk in stored)]


def ensure_signals(clips: Sequence[Clip], signals: Iterable[Signal], context: SignalContext) -> None:
    """The clips' own fields are brought up to date too, in the database and in these objects."""
    for signal in signals:
        ensure_signals(clips, signal.needs, context)
        if not (due := due_clips(signal, clips, context)):
            continue
        if signal.uses_assistant:
            # Words that were cleared from the row are written again, from the model's stored replies.
            forget_values(signal, due)
        signal_values(signal, list(map(as_asset, due)), context, DatabaseStore(due, context))
        if signal is DESCRIPTION and context.assistant.tags_as_it_describes:
            ensure_signals(due, [TAGS], context)


def part_reader(parts: Sequence[Part], clips: Mapping[int, Clip], context: SignalContext) -> SignalReader:
    """Reads signals of the excerpts that these parts show."""
    owners = {part_excerpt(clips[part.id], part): clips[part.id] for part in parts}

    def read(signal: Signal[Value], excerpts: Sequence[Excerpt]) -> list[Value]:
        assets = []
        for excerpt in excerpts:
            original_path(clip := owners[excerpt])
            assets.append(replace(as_asset(clip), excerpt=excerpt, frames=clip_frames(clip, excerpt)))
        return signal_values(signal, assets, context, DatabaseStore(owners.values(), context))

    return read
