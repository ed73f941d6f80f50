"""Reads the column in which a study's exported answers carry its settings."""

from collections.abc import Sequence

import pandas as pd

from compute.errors import UserError
from compute.stats.design.analysis_plan import AnalysisPlan
from compute.stats.design.settings import Settings
from compute.stats.reading.cells import clean_cell


def read_settings(cells: pd.DataFrame, headings: Sequence[str]) -> Settings:
    if not headings:
        return Settings()
    # Other files need no pydantic, which is slow to import.
    from pydantic import TypeAdapter, ValidationError

    def refusal(fault: str) -> UserError:
        return UserError(
            f"The column “{headings[0]}” {fault}. Export the answers again, or give it the role “ignore” to "
            "analyse them without the study's settings."
        )

    texts = set(cells[headings].to_numpy().ravel()) - {""}
    if len(texts) != 1:
        raise refusal("holds the settings of several studies or exports" if texts else "is empty")
    try:
        return _spelled_as_cells(TypeAdapter(Settings).validate_json(texts.pop()))
    except ValidationError as error:
        raise refusal("does not hold a study's settings") from error


def _spelled_as_cells(settings: Settings) -> Settings:
    """The names must equal those in the other columns, which have been cleaned."""
    plan = settings.plan
    ended = frozenset(frozenset(map(clean_cell, pair)) for pair in plan.ended)
    return Settings(
        ours=clean_cell(settings.ours),
        scales={clean_cell(name): scale for name, scale in settings.scales.items()},
        lower_is_better=frozenset(map(clean_cell, settings.lower_is_better)),
        plan=AnalysisPlan(clean_cell(plan.only_against), plan.stops_early, ended),
    )
