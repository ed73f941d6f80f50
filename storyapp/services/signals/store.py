"""Keeps signals' values in the database. Reading them loads no model, so pages may."""

from collections.abc import Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from compute.asset import Asset
from compute.progress import batches, silent
from compute.signals.signal import Signal, SignalContext, Value
from storyapp.models import Clip, SignalValue
from storyapp.services.signals.clip_fields import WRITERS, show_on_clip

# Below SQLite's limit on the variables of one statement.
IDS_AT_ONCE = 10_000


def stored_values(signal: Signal[Value], clips: Iterable[Clip], context: SignalContext) -> dict[int, Value]:
    """By clip id, for the whole clips that have one."""
    rows = _rows(signal, signal.recipe(context)).filter(excerpt_key="")
    groups = [clips] if isinstance(clips, QuerySet) else batches(list(clips), IDS_AT_ONCE, "", silent)
    return {
        pk: signal.codec.decode(bytes(value))
        for group in groups
        for pk, value in rows.filter(clip__in=group).values_list("clip_id", "value")
    }


def values_of_any_excerpt(
    signal: Signal[Value], clips: Iterable[Clip], context: SignalContext
) -> list[tuple[int, Value]]:
    """Each with its clip's id, oldest first. For no more clips than a story has."""
    rows = _rows(signal, signal.recipe(context)).filter(clip__in=list(clips)).order_by("pk")
    return [(pk, signal.codec.decode(bytes(value))) for pk, value in rows.values_list("clip_id", "value")]


def values_by_any_recipe(signal: Signal[Value], clips: QuerySet[Clip]) -> list[tuple[int, Value]]:
    rows = SignalValue.objects.filter(name=signal.name, clip__in=clips, excerpt_key="")
    return [(pk, signal.codec.decode(bytes(value))) for pk, value in rows.values_list("clip_id", "value")]


def has_value(signal: Signal, context: SignalContext) -> Exists:
    """A condition on clips."""
    return Exists(_rows(signal, signal.recipe(context)).filter(clip=OuterRef("pk"), excerpt_key=""))


def forget_values(signal: Signal, clips: Sequence[Clip]) -> None:
    for group in batches(clips, IDS_AT_ONCE, "", silent):
        SignalValue.objects.filter(name=signal.name, clip__in=group, excerpt_key="").delete()


def store_first_values(signal: Signal[Value], values: Mapping[Clip, Value], context: SignalContext) -> None:
    """For clips that were just created, with their rows' copies of these values."""
    recipe, encode = signal.recipe(context), signal.codec.encode
    SignalValue.objects.bulk_create(
        SignalValue(clip_id=clip.pk, name=signal.name, recipe=recipe, value=encode(value))
        for clip, value in values.items()
    )


class DatabaseStore:
    """For assets whose ids are those of these clips. An asset may be an excerpt of its clip."""

    def __init__(self, clips: Iterable[Clip], context: SignalContext) -> None:
        self.clips, self.context = {clip.pk: clip for clip in clips}, context

    def load(self, signal: Signal, recipe: str, assets: Sequence[Asset]) -> dict[Asset, bytes]:
        """The same footage in another collection lends its values, except what a language model wrote."""
        own, borrowed = {}, {}
        for group in batches(assets, IDS_AT_ONCE, "", silent):
            rows = _rows(signal, recipe).filter(
                clip__source__digest__in={each.excerpt.digest for each in group}
            )
            place = ("clip__source__digest", "clip__start", "clip__end", "excerpt_key")
            found: dict[tuple, dict[int, bytes]] = {}
            for pk, value, *key in rows.values_list("clip_id", "value", *place):
                found.setdefault(tuple(key), {})[pk] = bytes(value)
            for asset in group:
                clip = self.clips[asset.id]
                values = found.get((asset.excerpt.digest, clip.start, clip.end, self._key(asset)), {})
                if asset.id in values:
                    own[asset] = values[asset.id]
                elif values and not signal.uses_assistant:
                    borrowed[asset] = next(iter(values.values()))
        if borrowed:
            self.save(signal, recipe, borrowed)
        return own | borrowed

    @transaction.atomic
    def save(self, signal: Signal, recipe: str, values: Mapping[Asset, bytes]) -> None:
        """In one transaction with the clips' own fields, so that a stored value is never left unshown."""
        # A person may have removed a clip while its value was computed.
        remaining = Clip.objects.only("pk").in_bulk({asset.id for asset in values})
        values = {asset: value for asset, value in values.items() if asset.id in remaining}
        whole = {self.clips[asset.id]: value for asset, value in values.items() if not self._key(asset)}
        if signal in WRITERS:
            # The clip shows one value, so going back to an earlier model must write that one's again.
            forget_values(signal, list(whole))
        rows = (
            SignalValue(
                clip_id=asset.id, name=signal.name, recipe=recipe, excerpt_key=self._key(asset), value=value
            )
            for asset, value in values.items()
        )
        SignalValue.objects.bulk_create(rows, ignore_conflicts=True)
        for clip, value in whole.items():
            show_on_clip(clip, signal, signal.codec.decode(value), self.context)

    def _key(self, asset: Asset) -> str:
        clip, excerpt = self.clips[asset.id], asset.excerpt
        return "" if (excerpt.start, excerpt.end) == (clip.start, clip.end) else excerpt.key


def _rows(signal: Signal, recipe: str) -> QuerySet[SignalValue]:
    return SignalValue.objects.filter(name=signal.name, recipe=recipe)
