import shlex
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from compute.errors import UserError
from compute.report.report import as_json, as_text
from compute.stats.answers import Answers
from compute.stats.reading.answers import LayoutError, load, read
from compute.stats.reading.mapping import ROLES, Mapping
from storyapp.management.base import StoryreelCommand
from studies.services.results.files import analyse_files

# What starts the options that say how people's files and the judge's are read.
PEOPLE, JUDGE = "--", "--judge-"
ANALYSIS_OPTIONS = ("ours", "baseline", "scale", "exclude", "exclude_flagged", "lower_is_better")


class Command(StoryreelCommand):
    help = "Analyse ratings or pairwise votes: CSV, JSON or a workbook, long, wide or a survey tool's export."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="people's ratings or votes")
        parser.add_argument("--judge", type=Path, metavar="FILE", help="a judge's, or automatic metrics")
        parser.add_argument("--out", type=Path, metavar="DIR", help="write tables, figures and methods here")
        parser.add_argument("--ours", default="", metavar="METHOD", help="the method to report first")
        parser.add_argument("--baseline", default="", metavar="METHOD", help="default: the last in rank")
        parser.add_argument(
            "--scale", type=float, nargs=2, metavar=("LOW", "HIGH"), help="leave out scores off this scale"
        )
        parser.add_argument(
            "--exclude", action="append", default=[], metavar="RATER", help="leave a rater out (repeatable)"
        )
        parser.add_argument("--exclude-flagged", action="store_true", help="leave out the suspect raters")
        parser.add_argument(
            "--lower-is-better",
            action="append",
            default=[],
            metavar="CRITERION",
            help="a criterion that asks about a fault, or * for all (repeatable)",
        )
        _add_mapping_options(parser, PEOPLE, "how people's files are read")
        _add_mapping_options(parser, JUDGE, "how the judge's file is read")

    def run(self, **options: Any) -> dict[str, Any]:
        answers = _answers(options["files"], PEOPLE, options)
        judge = _answers([options["judge"]], JUDGE, options, answers) if options["judge"] else None
        self.analysis = analyse_files(answers, judge, **{name: options[name] for name in ANALYSIS_OPTIONS})
        result = as_json(self.analysis)
        if options["out"]:
            # Drawing needs more of matplotlib than anything else here does.
            from compute.report.download import report_files, write_files

            inputs = [path for path in (*options["files"], options["judge"]) if path]
            write_files(report_files(self.analysis), options["out"], inputs)
            result["out"] = str(options["out"].resolve())
        return result

    def summarize(self, result: dict[str, Any]) -> str:
        written = f"\n\nThe report is in {result['out']}." if "out" in result else ""
        return as_text(self.analysis) + written


def _add_mapping_options(parser: ArgumentParser, prefix: str, title: str) -> None:
    group = parser.add_argument_group(title)
    group.add_argument(
        f"{prefix}column",
        action="append",
        default=[],
        metavar="ROLE=HEADING",
        help=f"repeatable; * in a heading matches any text. Roles: {', '.join(ROLES)}",
    )
    group.add_argument(
        f"{prefix}across",
        default="",
        metavar="ROLE",
        help="what the headings of several score or winner columns name: criterion (the default), rater, "
        "item, method, or a pattern such as '{method}_{item}'",
    )
    group.add_argument(
        f"{prefix}sides", default="", metavar="A,B[,TIE]", help="the winner's codes, such as 1,2,0"
    )
    group.add_argument(
        f"{prefix}names",
        default="",
        metavar="PATTERN",
        help="take the method from the videos' names in item, or in a and b: '*/{method}/{item}.mp4'",
    )
    group.add_argument(
        f"{prefix}only",
        action="append",
        default=[],
        metavar="HEADING=VALUE",
        help="read only such rows (repeatable)",
    )


def _mapping(prefix: str, options: dict[str, Any]) -> Mapping:
    start = prefix.removeprefix("--").replace("-", "_")
    column, only = (map(_as_utf8, options[start + name]) for name in ("column", "only"))
    across, sides, names = (_as_utf8(options[start + name]) for name in ("across", "sides", "names"))
    return Mapping.parse(column, across, sides, only, names)


def _as_utf8(argument: str) -> str:
    """In an ASCII locale, Python leaves an argument's other bytes undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _answers(
    paths: list[Path], prefix: str, options: dict[str, Any], people: Answers | None = None
) -> Answers:
    try:
        return read(load(paths), _mapping(prefix, options), people=people).certain_answers()
    except LayoutError as error:
        reading = error.reading
        if not reading.mapping.answers or reading.fault:
            advice = (
                f"Say which is which with {prefix}column ROLE=HEADING. Ratings need a score, and votes a, b "
                "and a winner. Both can have a rater, an item and a criterion, and ratings a method."
            )
        else:
            command = _command(options, {prefix: reading.mapping})
            advice = "This command reads it. Its roles are only a guess, so correct them first"
            if len(reading.mapping.answers) > 1:
                advice += f". {prefix}across says if each answer column is a rater, item, method or criterion"
            advice += f":\n\n  {command}"
        raise UserError(f"{error}\n\n{advice}") from error


def _command(options: dict[str, Any], proposed: dict[str, Mapping]) -> str:
    """The command as it was given, with the proposed mapping."""
    words = ["storyreel", "analyze", *map(_path, options["files"])]
    for prefix in (PEOPLE, JUDGE):
        words += (proposed.get(prefix) or _mapping(prefix, options)).arguments(prefix)
    for name in ("judge", "out"):
        words += [f"--{name}", _path(options[name])] if options[name] else []
    words += [f"--{name}={options[name]}" for name in ("ours", "baseline") if options[name]]
    words += [f"--exclude={rater}" for rater in options["exclude"]]
    words += [f"--lower-is-better={criterion}" for criterion in options["lower_is_better"]]
    words += ["--scale", *map(str, options["scale"])] if options["scale"] else []
    words += [f"--{name.replace('_', '-')}" for name in ("exclude_flagged", "json") if options.get(name)]
    return shlex.join(words)


def _path(path: Path) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)
