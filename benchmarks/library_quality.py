"""How well do search and the two model-made flags work, on clips that no setting was chosen on?

The album's odd-numbered files were used to choose settings; these figures are of the even-numbered ones.
Search: album_queries.csv holds one model-labelled query a clip, and each is ranked against those clips
by picture alone, as the product does, by its middle frame only, and as the stock model embeds that frame
(224 pixels, unquantized).
Themes: the manifest's model-labelled theme names are the queries, scored by mean average precision.
Duplicates: a third of the clips get a small, heavily compressed copy, and a third a trimmed, cropped one.
Sensitive: false alarms only. Harmless phrases stand in to show whether the rule fires at all.
Usage: python -m benchmarks.library_quality
"""

import csv
from collections.abc import Callable, Sequence
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from sklearn.metrics import average_precision_score

from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import footage_folder, start_django
from compute.progress import silent
from compute.signals.picture import PICTURE
from compute.signals.sensitive import ORDINARY_PHRASES, stands_out
from compute.testing.media import read_pictures, write_frames

start_django()

from storyapp.models import Clip, Collection  # noqa: E402
from storyapp.services.library.ingest import ingest  # noqa: E402
from storyapp.services.library.search import likeness  # noqa: E402
from storyapp.services.media.frames import clip_frame  # noqa: E402
from storyapp.services.signals.assets import as_assets  # noqa: E402
from storyapp.services.signals.context import signal_context  # noqa: E402
from storyapp.services.signals.phrases import phrase_embeddings, visual_model_name  # noqa: E402


def is_held_out(name: str) -> bool:
    return int(Path(name).stem[-1]) % 2 == 0


def read_labels(path: Path, column: str) -> dict[str, str]:
    with path.open() as file:
        return {Path(row["file"]).name: row[column] for row in csv.DictReader(file)}


def stock_embeddings(clips: list[Clip]) -> np.ndarray:
    import torch
    from transformers import AutoImageProcessor, AutoModel

    from compute.models.hub import fetch_model

    folder = fetch_model(visual_model_name())
    model, processor = AutoModel.from_pretrained(folder), AutoImageProcessor.from_pretrained(folder)
    pixels = processor([Image.open(clip_frame(clip)) for clip in clips], return_tensors="pt")["pixel_values"]
    with torch.inference_mode():
        rows = [model.get_image_features(batch).pooler_output for batch in pixels.split(8)]
    return torch.nn.functional.normalize(torch.cat(rows)).numpy()


def report_search(
    label: str, names: np.ndarray, cosines: Callable[[np.ndarray], Sequence[float]], queries: dict[str, str]
) -> None:
    """`cosines` gives each clip's score for a phrase's vector."""

    def scored(phrases: list[str]) -> np.ndarray:
        return np.array([cosines(vector) for vector in phrase_embeddings(phrases, silent)])

    scores = scored(list(queries.values()))
    ranks = np.array(
        [1 + (row > row[names == name].max()).sum() for name, row in zip(queries, scores, strict=True)]
    )
    themes = read_labels(footage_folder("manifest.csv"), "theme_model_labelled")
    truth = np.array([themes[name] for name in names])
    words = sorted(set(truth))
    by_theme = zip(words, scored(words), strict=True)
    precision = np.mean([average_precision_score(truth == word, row) for word, row in by_theme])
    print(f"{label}: of {len(ranks)} queries {(ranks == 1).sum()} first, {(ranks <= 3).sum()} in the top 3")
    print(f"  mean average precision on {len(words)} themes {precision:.2f}")
    figure(f"Model-labelled searches that find their clip first: {label}", 100 * (ranks == 1).mean(), "%")


def report_sensitive(
    clips: list[Clip], names: np.ndarray, vectors: np.ndarray, queries: dict[str, str]
) -> None:
    print(f"sensitive: {sum(clip.is_sensitive for clip in clips)} of {len(clips)} ordinary clips flagged")
    ordinary = phrase_embeddings(ORDINARY_PHRASES, silent)
    found = [
        stands_out(vectors[names == name], phrase_embeddings([query], silent), ordinary).any()
        for name, query in queries.items()
    ]
    print(f"  with a clip's own query as the phrase, the rule fires for {sum(found)} of {len(found)}")


def report_duplicates(collection: Collection, originals: list[Path]) -> None:
    flagged = collection.clips.exclude(duplicate_of=None)
    print(f"duplicates: {len(flagged)} album clips flagged {[str(clip) for clip in flagged]}")
    with TemporaryDirectory() as folder:
        for path in originals[0::3]:
            pictures = [shrunk(picture, 0) for picture in read_pictures(path)[::3]]
            write_frames(Path(folder, "compressed", path.name), pictures, fps=10, options={"crf": "34"})
        for path in originals[1::3]:
            pictures = [shrunk(picture, 0.03) for picture in read_pictures(path)[::3]]
            write_frames(Path(folder, "trimmed", path.name), pictures[len(pictures) // 5 :], fps=10)
        copies = ingest(collection, [folder], silent).clips
    for kind in ("compressed", "trimmed"):
        clips = [clip for clip in copies if clip.source.folder.endswith(kind)]
        right = [
            clip for clip in clips if clip.duplicate_of and clip.duplicate_of.source.name == clip.source.name
        ]
        figure(f"Of {len(clips)} {kind} copies, traced to their original", len(right))


def shrunk(picture: np.ndarray, crop: float) -> np.ndarray:
    height, width = picture.shape[:2]
    box = (width * crop, height * crop, width * (1 - crop), height * (1 - crop))
    return np.asarray(
        Image.fromarray(picture).resize((width // 4 * 2, height // 4 * 2), Image.Resampling.BOX, box)
    )


def main() -> None:
    album = footage_folder("album")
    labels = read_labels(Path(__file__).with_name("album_queries.csv"), "query_model_labelled")
    queries = {name: query for name, query in labels.items() if is_held_out(name)}
    collection = Collection.objects.create(name="Album")
    clips = ingest(collection, [path for path in album.iterdir() if is_held_out(path.name)], silent).clips
    names = np.array([clip.source.name for clip in clips])
    vectors = np.stack([asset.embedding for asset in as_assets(clips, [PICTURE], signal_context())])
    in_order = itemgetter(*(clip.pk for clip in clips))
    report_search(
        "product", names, lambda row: in_order(likeness(collection.clips.all(), row[None])), queries
    )
    report_search("middle frame", names, vectors.dot, queries)
    report_search("stock", names, stock_embeddings(clips).dot, queries)
    report_sensitive(clips, names, vectors, queries)
    report_duplicates(collection, [album / name for name in queries])


if __name__ == "__main__":
    main()
