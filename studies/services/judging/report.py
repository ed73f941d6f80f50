"""A judge's run as tables and as JSON. Importing this loads pandas and SciPy."""

from dataclasses import replace
from typing import Any

from compute.judging.tables import basis_table, method_tables, ranking_tables, rating_analysis, trust_table
from compute.report.report import records
from compute.report.report import tables as analysis_tables
from compute.report.table import Table
from compute.stats.results import Analysis
from studies.models import JudgeRun, Study


def run_tables(run: JudgeRun) -> list[Table]:
    """The scores, with the trust check straight after them."""
    if run.votes:
        scores = ranking_tables(run.votes, run.marks, _lower_is_better(run))
    else:
        scores = method_tables(rating_analysis(run.ratings, run.criteria, _lower_is_better(run)), run.marks)
    first = len(scores) if run.votes else 1
    tables = [*scores[:first], trust_table(run.trust, run.marks), *scores[first:]]
    return [table for table in (*tables, basis_table(run.criteria, run.marks)) if table.rows]


def _lower_is_better(run: JudgeRun) -> frozenset[str]:
    criteria = run.study.criteria.all() if run.study else ()
    return frozenset(each.name for each in criteria if each.lower_is_better)


def with_judge_runs(tables: list[Table], study: Study) -> list[Table]:
    """A study's tables, with each model's trust check after its scores, or alone before anyone answers."""
    runs = study.judge_runs.all()
    if not tables:
        return [_keyed(table, run) for run in runs for table in run_tables(run) if not table.is_detail]
    checks = [_keyed(trust_table(run.trust, run.marks), run) for run in runs if run.trust]
    after = next((position for position, table in enumerate(tables, 1) if "judge" in table.key), len(tables))
    return [*tables[:after], *checks, *tables[after:]]


def study_report_files(study: Study, analysis: Analysis) -> dict[str, bytes]:
    # Only a download needs to draw figures, which is slow to import.
    from compute.report.download import report_files

    return report_files(analysis, with_judge_runs(analysis_tables(analysis), study))


def _keyed(table: Table, run: JudgeRun) -> Table:
    return replace(table, key=f"{table.key}-{run.pk}", caption=f"Judge: {run.judge}. {table.caption}")


def run_json(run: JudgeRun) -> dict[str, Any]:
    answer = {
        "id": run.pk,
        "judge": run.judge,
        "repeats": run.repeats,
        "criteria": run.criteria,
        "marks": run.marks,
        "trust": run.trust,
        "notes": run.notes,
    }
    if run.votes:
        return {**answer, "votes": run.votes}
    analysis = rating_analysis(run.ratings, run.criteria, _lower_is_better(run))
    tables = {"means": records(analysis["means"]), "tests": records(analysis["paired"])}
    return {**answer, "stories": run.ratings, **tables, "rating_study": run.follow_up_id}
