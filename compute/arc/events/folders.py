"""Finds the names that a person gave to folders, among those that cameras and programs gave."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from compute.arc.events.event import MOST, Event
from compute.asset import Asset
from compute.titles import SMALL_WORDS, title_case

# A name with one of these is a device's or a system's.
DEVICE_WORDS = """
    android apple camera canon card dcim desktop dji documents downloads drive dropbox fuji gopro google
    icloud ipad iphone nikon olympus panasonic phone pixel private samsung screenshots sony stream takeout
    temp tmp whatsapp
"""
# These say nothing about what happened, and are cut from the ends of a name.
FILE_WORDS = """
    album albums backup clips copy edited export exported files flattened folder footage images img
    jpeg jpg misc originals photo photos pics pictures unsorted untitled upload uploads video videos
"""
# These are no name alone, but may be part of one, as in "New York". Systems' folders in other languages too.
GENERIC_WORDS = """
    all collection data default event events final flat import input library media mixed movies my new
    original raw sample selection shots source stock test
    afbeeldingen bilder cámara carpeta cartella descargas dossier foto fotos imágenes imagens immagini kamera
    map neuer nieuwe nouveau nova nueva nuova ordner pasta téléchargements vidéos vídeos
    загрузки изображения новая папка фото 下载 写真 图片 新しいフォルダー 新建文件夹 照片 사진 새 폴더
"""
SHORTEST_WORD = 3
LONGEST_NAME = 80


@cache
def given_name(text: str) -> str:
    """A folder's or collection's name as a title, or nothing if no person seems to have chosen it."""
    text = unicodedata.normalize("NFC", text)
    if not set(re.findall(r"[^\W\d_]+", text.casefold())).isdisjoint(DEVICE_WORDS.split()):
        return ""
    words = re.split(r"[\s_]+" if " " in text.strip() else r"[\s_-]+", text)
    if not any(map(_is_specific, words)):
        return ""
    kept = [at for at in range(len(words)) if _is_part_of_name(words, at)]
    name = re.sub(r"^(of|from) " if kept[0] else "^", "", " ".join(words[kept[0] : kept[-1] + 1]))
    return title_case(name) if len(name) <= LONGEST_NAME else ""


def _is_specific(word: str) -> bool:
    is_long = len(word) >= SHORTEST_WORD or not word.isascii()
    is_common = word.casefold() in (*FILE_WORDS.split(), *GENERIC_WORDS.split(), *SMALL_WORDS)
    return is_long and not is_common and not _is_serial(word)


def _is_part_of_name(words: Sequence[str], at: int) -> bool:
    """A small number that is not in a date is, as in "Route 66". So is what completes "Best of"."""
    if at and words[at - 1].casefold() in SMALL_WORDS:
        return True
    if re.fullmatch(r"[1-9]\d{0,2}", words[at]):
        return sum(map(_is_serial, words[max(at - 1, 0) : at + 2])) == 1
    return not _is_serial(words[at]) and words[at].casefold() not in FILE_WORDS.split()


def _is_serial(word: str) -> bool:
    """A date, a serial number or a dash. A title gets its date from the footage."""
    is_ordinal = re.fullmatch(r"\d+(st|nd|rd|th)", word)
    return (not is_ordinal and any(map(str.isdecimal, word))) or not any(map(str.isalpha, word))


def named(events: Sequence[Event], clips: Sequence[Asset], collection_name: str) -> list[Event]:
    """`clips` are all, in an event or not. Nothing above their common folder is read."""
    counts = _folder_counts(clips)
    root = Path(os.path.commonpath(list(counts))) if len({each.anchor for each in counts}) == 1 else None
    totals = _with_parents(counts, root)
    return [event if event.name else _named(event, totals, root, collection_name) for event in events]


def _folder_counts(clips: Sequence[Asset]) -> Counter[Path]:
    """Counted by their parts, since making a path for each clip is slow."""
    counts = Counter(clip.excerpt.path.parts[:-1] for clip in clips)
    return Counter({Path(*parts): count for parts, count in counts.items()})


def _named(event: Event, totals: Counter[Path], root: Path | None, collection_name: str) -> Event:
    own = _with_parents(_folder_counts(event.clips), root)
    holding = [folder for folder, count in own.items() if count >= MOST * len(event.clips)]
    for folder in sorted(holding, key=lambda folder: -len(folder.parts)):
        if name := given_name(folder.name) or (given_name(collection_name) if folder == root else ""):
            is_its_own = own[folder] >= MOST * totals[folder]
            return replace(event, name=name) if is_its_own else replace(event, group_name=name)
    return event


def _with_parents(counts: Counter[Path], root: Path | None) -> Counter[Path]:
    totals: Counter[Path] = Counter()
    for folder, count in counts.items():
        inside = [each for each in folder.parents if root and each.is_relative_to(root)]
        totals.update(dict.fromkeys([folder, *inside], count))
    return totals
