"""The analysis as `storyreel analyze --json` gives it, with each list as a table."""

import io
import json

import pandas as pd
from django.core.management import call_command

from compute.report.report import as_json
from compute.stats.analysis import analyse
from compute.stats.judges import align_names
from compute.stats.reading.answers import read_answers
from compute.stats.results import Options
from studies.services.results.analysis import study_analysis
from studies.services.results.export import export_file


def answers_of(table):
    """From a DataFrame, or from the text of a CSV file."""
    text = table if isinstance(table, str) else table.to_csv(index=False)
    return read_answers(io.BytesIO(text.encode()), "answers.csv")


def analysis_of(table, judge=None, **options):
    answers = answers_of(table)
    return analyse(
        answers, None if judge is None else align_names(answers_of(judge), answers), Options(**options)
    )


def analysed(table, judge=None, **options):
    result = json.loads(json.dumps(as_json(analysis_of(table, judge, **options)), allow_nan=False))
    tables = {name: pd.DataFrame(rows) for name, rows in result.items() if isinstance(rows, list)}
    return result | tables | {"warnings": " ".join(result["warnings"])}


def assert_exports_give_the_results(study, folder):
    """`storyreel analyze` on answers.csv, with no options."""
    (path := folder / "answers.csv").write_bytes(export_file(study, "answers.csv"))
    own, exported = as_json(study_analysis(study)), json.loads(call_command("analyze", path, "--json"))
    for name in own.keys() - {"columns", "warnings", "methods_paragraph"}:
        assert exported[name] == own[name], name
