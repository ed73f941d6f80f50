"""How often does the local judge prefer an intact story, on footage that none of its settings was chosen on?

The album's model-labelled themes of four clips or more are split alternately, in order of name: the judge's
curves were set on the first, third and so on, and these figures are of the others. A story is 3 to 8 random
clips of one theme, with the theme's name as its title or with none. Stories share clips, so no interval is
given. For true orders, each video in long/ gives three stories of six evenly spaced excerpts.
The faults and the rates are those of the product's own trust check.
Usage: python -m benchmarks.judge_trust
"""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

from tabulate import tabulate

from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import footage_folder
from compute.judging.faults import inject_faults
from compute.judging.film import JudgedFilm
from compute.judging.local.judge import LocalJudge
from compute.judging.trust import MAX_TRUST_REPEATS, check_trust
from compute.language.replies import ReplyStore
from compute.progress import silent
from compute.rubric import STORY_CRITERIA
from compute.stats.answers import AVERAGE
from compute.testing.judged_shots import held_out_themes, shots_of

STORIES_PER_THEME = 12
EXCERPTS = 12


def story_sets(footage: Path, folder: Path) -> dict[str, list[JudgedFilm]]:
    rng, themed, ordered = random.Random(0), [], []
    for theme, videos in held_out_themes(footage).items():
        shots = [shot for video in videos for shot in shots_of(video, 1, folder)]
        for _ in range(STORIES_PER_THEME):
            themed.append(
                JudgedFilm(theme, tuple(rng.sample(shots, rng.randint(3, min(len(shots), 8)))), theme)
            )
    for video in sorted((footage / "long").iterdir()):
        shots = shots_of(video, EXCERPTS, folder)
        ordered += [JudgedFilm("", tuple(shots[start : start + 6]), video.name) for start in (0, 3, 6)]
    untitled = [JudgedFilm("", film.shots, film.item) for film in themed]
    return {"themes, titled": themed, "themes, untitled": untitled, "true orders": ordered}


def main() -> None:
    rows: dict[tuple, dict] = {}
    with TemporaryDirectory() as scratch:
        judge = LocalJudge(ReplyStore(Path(scratch), silent))
        for name, films in story_sets(footage_folder("album").parent, Path(scratch)).items():
            injections = inject_faults(films, count=4 * len(films))
            for rate in check_trust(judge, injections, STORY_CRITERIA, MAX_TRUST_REPEATS, is_pairwise=False):
                labels = {"set": name, "fault": rate.fault, "stories": rate.stories, "pairs": rate.pairs}
                rows.setdefault((name, rate.fault), labels)[rate.criterion] = rate.rate
    print(tabulate(rows.values(), "keys", "github", floatfmt=".0%"))
    for fault in dict.fromkeys(fault for _, fault in rows):
        lowest = min(row[AVERAGE] for row in rows.values() if row["fault"] == fault)
        target = None if fault == "shuffle" else 85
        figure(
            f"The judge prefers the intact story, in its worst set: {fault}",
            100 * lowest,
            "%",
            at_least=target,
        )


if __name__ == "__main__":
    main()
