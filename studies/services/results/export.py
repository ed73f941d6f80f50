"""A study's raw data as CSV files. Only one of them links pseudonyms to panel ids."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from compute.errors import UserError
from compute.files import written_by_rename
from compute.spreadsheet import csv_bytes
from compute.stats.design.settings import with_settings
from studies.models import Study, Trial, Verdict
from studies.models.participant import SCREEN_KEYS
from studies.services.design import preregistration
from studies.services.design.plan import Plan
from studies.services.participation.endings import code_for, prolific_action
from studies.services.participation.recruitment import PROLIFIC_DETAILS
from studies.services.results.answers import analysis_settings, answer_columns, answer_tuples
from studies.services.results.review import finished_trials, summaries
from studies.trials import answer_text

# A header, then the rows.
CsvRows = Iterator[Sequence[object]]
PANEL_IDS = "panel_ids.csv"


def _answers(study: Study, *, include_excluded: bool) -> CsvRows:
    rows = answer_tuples(study, include_excluded=include_excluded)
    return with_settings(answer_columns(study), rows, analysis_settings(Plan(study)))


def _trials(study: Study) -> CsvRows:
    fields = (
        *("role", "state", "shown_at", "ended_at"),
        *Trial.EVIDENCE_FIELDS,
        *("attention_asked", "attention_given", "as_expected", "problem", "comment"),
    )
    yield ("rater", "position", "videos", "answer", *fields, *Trial.DISPLAY_KEYS)
    for trial in finished_trials(study, study.participants.all()):
        shown = (trial.participant.pseudonym, trial.position + 1, trial.shown, answer_text(trial))
        display = (trial.display.get(key, "") for key in Trial.DISPLAY_KEYS)
        yield (*shown, *(getattr(trial, name) for name in fields), *display)


def _participants(study: Study) -> CsvRows:
    questions = [question.text for question in study.background_questions]
    fields = (
        *("status", "consented_at", "ended_at", "failed_checks", "pay", "use_data"),
        *("ending", "failed_attention", "failed_gold"),
    )
    yield ("rater", "simulated", "included", "answered", "flags", *fields, *questions, *SCREEN_KEYS)
    for summary in summaries(study.participants.all()):
        person = summary.participant
        yield (
            *(
                person.pseudonym,
                study.simulated,
                summary.is_included,
                summary.answered,
                "; ".join(summary.flags),
            ),
            *(getattr(person, name) for name in fields),
            *(person.background.get(question, "") for question in questions),
            *(person.screen.get(key, "") for key in SCREEN_KEYS),
        )


def _verdicts(study: Study) -> CsvRows:
    yield ("rater", "matter", "approved", "decided_by", "decided_at", "note")
    log = Verdict.objects.filter(participant__study=study).order_by("pk")
    yield from log.values_list(
        "participant__pseudonym", "matter", "approved", "decided_by__username", "decided_at", "note"
    )


def _panel_ids(study: Study) -> CsvRows:
    yield ("rater", "panel_id", *PROLIFIC_DETAILS, "status", "pay", "ending", "code", "prolific_action")
    for person in study.participants.exclude(panel_id=""):
        details = (person.panel_details.get(name, "") for name in PROLIFIC_DETAILS)
        ending = person.ending
        path = (code_for(study, ending), prolific_action(study, ending)) if ending else ("", "")
        yield (person.pseudonym, person.panel_id, *details, person.status, person.pay, ending, *path)


TABLES: dict[str, Callable[[Study], CsvRows]] = {
    "answers.csv": partial(_answers, include_excluded=False),
    "answers_with_excluded.csv": partial(_answers, include_excluded=True),
    "trials.csv": _trials,
    "participants.csv": _participants,
    "verdicts.csv": _verdicts,
    PANEL_IDS: _panel_ids,
}


def export_file(study: Study, name: str) -> bytes:
    return csv_bytes(TABLES[name](study))


def export_study(study: Study, folder: Path) -> list[Path]:
    return [_write(folder / name, export_file(study, name)) for name in TABLES]


def export_preregistration(study: Study, folder: Path) -> list[Path]:
    return [
        _write(folder / name, write(study).encode()) for name, (_, write) in preregistration.FILES.items()
    ]


def _write(path: Path, content: bytes) -> Path:
    try:
        with written_by_rename(path) as scratch:
            scratch.write_bytes(content)
    except OSError as error:
        raise UserError(f"The folder {path.parent} cannot be written to: {error.strerror}.") from error
    return path
