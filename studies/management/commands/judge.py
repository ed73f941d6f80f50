from argparse import ArgumentParser
from functools import partial
from typing import Any

from tabulate import tabulate

from compute.errors import UserError
from compute.ideation.methods import all_methods
from compute.judging.plan import DEFAULT_REPEATS
from storyapp.management.approval import add_approval_options, approve_in_terminal
from storyapp.management.base import StoryreelCommand
from storyapp.management.terminal import announce_downloads
from storyapp.services.library.collections import collection_named
from studies.models import JudgeRun
from studies.services.design.drafts import study_numbered
from studies.services.judging.comparison import compare_methods, comparison_estimate, comparison_models
from studies.services.judging.runs import judge_collection, judge_models, judge_study, judging_estimate


class Command(StoryreelCommand):
    help = "Have a model rate a collection's stories or a study's videos, and test how far it can be trusted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        target = parser.add_mutually_exclusive_group(required=True)
        target.add_argument("--collection", help="its name")
        target.add_argument("--study", type=int, metavar="ID", help="a launched study, on its own rubric")
        parser.add_argument("--repeats", type=int, default=DEFAULT_REPEATS, metavar="N", help="(%(default)s)")
        parser.add_argument(
            "--compare",
            nargs="*",
            metavar="METHOD",
            help="first run these methods, or all; judge only theirs",
        )
        add_approval_options(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        repeats, methods = options["repeats"], options["compare"]
        if methods is not None:
            if options["collection"] is None:
                raise UserError("--compare runs methods on a collection, so it needs --collection.")
            collection = collection_named(options["collection"], create=False)
            methods = methods or list(all_methods())
            estimate = comparison_estimate(collection, methods, repeats)
            work = partial(compare_methods, self.progress, collection.pk, methods)
            announce_downloads(comparison_models(methods))
        else:
            is_study = options["collection"] is None
            target = (
                study_numbered(options["study"])
                if is_study
                else collection_named(options["collection"], create=False)
            )
            estimate = judging_estimate(target, repeats)
            work = partial(judge_study if is_study else judge_collection, self.progress, target.pk)
            announce_downloads(judge_models())
        result = work(repeats, approve_in_terminal(estimate, options))

        from studies.services.judging.report import run_json

        return run_json(JudgeRun.objects.get(pk=result["judge_run"]))

    def summarize(self, result: dict[str, Any]) -> str:
        from compute.judging.tables import marked
        from compute.report.report import text_table
        from studies.services.judging.report import run_tables

        run = JudgeRun.objects.get(pk=result["id"])
        parts = [f"Judged by the model {run.judge}, with {run.repeats} repeats.", *run.notes]
        if run.ratings:
            names = [criterion["name"] for criterion in run.criteria]
            rows = [[each["item"], each["method"], *map(each["scores"].get, names)] for each in run.ratings]
            header = ["Story", "Method", *(marked(name, run.marks) for name in names)]
            parts.append(tabulate(rows, header, floatfmt=".2f"))
        return "\n\n".join([*parts, *(text_table(table) for table in run_tables(run) if not table.is_detail)])
