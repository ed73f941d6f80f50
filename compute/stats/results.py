"""The options and result of an analysis, and the steps that ratings and votes have in common."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np
import pandas as pd

from compute.errors import UserError
from compute.stats.answers import Answers, Source
from compute.stats.design.analysis_plan import AnalysisPlan
from compute.stats.design.settings import OURS, Settings
from compute.stats.procedure import Procedure

UNNAMED_JUDGE = "judge"
# The name of the raters in the tables that compare them with judges.
PEOPLE = "people"


class Raters(StrEnum):
    ALL = "all"
    INCLUDED = "included"
    UNFLAGGED = "unflagged"

    @property
    def label(self) -> str:
        return {"all": "All raters", "included": "Without excluded", "unflagged": "Without flagged"}[self]


@dataclass(frozen=True, kw_only=True)
class Options(Settings):
    """`raters` chooses whose answers count. UNFLAGGED leaves out the excluded too."""

    baseline: str = ""
    raters: Raters = Raters.INCLUDED
    excluded: frozenset[str] = frozenset()
    # A study names its method before anyone has judged it, so there it is no error if none has.
    may_lack_ours: bool = False
    procedure: Procedure = field(default_factory=Procedure)

    def completed_by(self, answers: Answers) -> "Options":
        """With the settings that exported answers carry, wherever these options are silent."""
        carried, criteria = answers.settings, answers.rows["criterion"].unique()
        return replace(
            self,
            ours=self.ours or carried.ours,
            may_lack_ours=self.may_lack_ours or not self.ours,
            scales=self.scales or {name: carried.scales[name] for name in criteria if name in carried.scales},
            lower_is_better=self.lower_is_better | carried.lower_is_better,
            plan=carried.plan if self.plan == AnalysisPlan() else self.plan,
        )


@dataclass
class Analysis:
    """Tables go by their names in the JSON. One that the data do not support is empty."""

    answers: Answers
    judges: list[Answers]
    options: Options
    warnings: list[str]
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    # The answers that count, and the raters who gave them: 0 if those are unnamed.
    n: int = 0
    raters: int = 0
    items: list[str] = field(default_factory=list)
    # How many scores repeat one that the same rater gave.
    repeats: int = 0
    # The criterion that the finding reports, and the methods from best to worst on it.
    criterion: str = ""
    methods: list[str] = field(default_factory=list)
    # The name of the mean of the criteria. Empty where there is none.
    average: str = ""
    # Without the average.
    criteria: list[str] = field(default_factory=list)
    baseline: str = ""
    # Empty unless a method was singled out before the results were known.
    ours: str = ""
    # The judges whose scores are on a scale of their own.
    metrics: list[str] = field(default_factory=list)
    one_scale: bool = True
    # What a score is subtracted from for the average, on each criterion where lower is better.
    reversals: dict[str, float] = field(default_factory=dict)
    # "simulated", "partly simulated" or empty.
    simulation_label: str = ""

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.tables[name] if name in self.tables else pd.DataFrame()

    @property
    def leader(self) -> str:
        return self.methods[0]

    @property
    def focus(self) -> str:
        """The method that comes first in tables, and that the others are set against."""
        return self.ours or self.leader

    @property
    def sources(self) -> list[Source]:
        return [source for answers in (self.answers, *self.judges) for source in answers.sources]

    def direction(self, criterion: str) -> int:
        """1 where a higher rating is better, else -1. Votes are reversed beforehand."""
        return -1 if criterion in self.options.lower_is_better and not self.answers.are_votes else 1

    def note(self, text: str, criterion: str) -> None:
        self.warnings.append(f"{criterion}: {text}" if len(self.criteria) > 1 else text)

    def labelled_title(self, title: str) -> str:
        """A table or figure may be shared alone, so each title says if the data are simulated."""
        return f"{title} ({self.simulation_label})" if self.simulation_label else title

    def on(self, criterion: str, name: str) -> pd.DataFrame:
        """A table's rows on one criterion."""
        table = self[name]
        if not len(table) or (is_on := table["criterion"].to_numpy() == criterion).all():
            return table
        return table[is_on]

    def headline(self, name: str) -> pd.DataFrame:
        """A table's rows on the criterion that the finding reports."""
        return self.on(self.criterion, name)

    def headline_first(self, name: str) -> pd.DataFrame:
        table = self[name]
        return (
            table.iloc[(table["criterion"] != self.criterion).argsort(kind="stable")] if len(table) else table
        )

    def best_first(self, name: str) -> pd.DataFrame:
        """A table's rows in the order of their methods' headline means."""
        means = self.headline("means").set_index("method")["mean"] * self.direction(self.criterion)
        table = self[name]
        return table.iloc[(-table["method"].map(means)).argsort(kind="stable")] if len(table) else table

    def focus_first(self, table: pd.DataFrame, column: str = "method") -> pd.DataFrame:
        """The rows of the method in focus, and then the others' from best to worst."""
        return table.iloc[self.places(table[column]).argsort(kind="stable")] if len(table) else table

    def places(self, methods: pd.Series) -> np.ndarray:
        place = {name: n for n, name in enumerate(self.methods)} | {self.focus: -1}
        return np.array([place.get(name, len(place)) for name in methods.tolist()])

    def add(self, name: str, table: pd.DataFrame, **labels: object) -> None:
        """Append rows to a table, with the labels as their first columns."""
        if len(table):
            labelled = table.copy(deep=False)
            for position, (heading, label) in enumerate(labels.items()):
                labelled.insert(position, heading, label)
            if name in self.tables:
                labelled = pd.concat([self.tables[name], labelled])
            self.tables[name] = labelled.reset_index(drop=True)

    def rater_sets(self, rater: pd.Series) -> dict[Raters, pd.Series]:
        """Masks over the answers. Call this once the raters have been screened."""
        included = ~rater.isin(self.options.excluded)
        screened = self["raters"]
        flagged = screened.loc[screened["flagged"], "rater"].tolist() if len(screened) else []
        if len(screened):
            screened["excluded"] = screened["rater"].isin(self.options.excluded)
        if flagged:
            treatment = "left out" if self.options.raters == Raters.UNFLAGGED else "kept unless excluded"
            self.warnings.append(f"Screening flags {join_names(flagged)}; their answers are {treatment}.")
        everyone = pd.Series(True, index=rater.index)
        return dict(zip(Raters, (everyone, included, included & ~rater.isin(flagged)), strict=True))

    def record_sample_size(self, chosen: pd.DataFrame) -> bool:
        """Record the answers that count. False if there are none."""
        if chosen.empty:
            self.warnings.append("Every rater has been left out, so there is nothing to analyse.")
        self.n, self.raters = len(chosen), chosen["rater"].nunique() * self.answers.names_raters
        self.items = chosen["item"].unique().tolist()
        return not chosen.empty

    def set_ranking(self, best_first: list[str]) -> None:
        """Without a chosen baseline, the last method serves as one."""
        self.methods = best_first
        self.baseline = self._method(self.options.baseline, "The baseline") or best_first[-1]
        is_required = self.options.ours and not self.options.may_lack_ours
        self.ours = self._method(self.options.ours or OURS, "The chosen method" if is_required else "")

    def _method(self, wanted: str, role: str = "") -> str:
        """The method of this name, in any case. With a role, a name that no method has is an error."""
        matches = [name for name in self.methods if wanted and name.casefold() == wanted.casefold()]
        if role and wanted and not matches:
            raise UserError(f"{role} “{wanted}” is not among the methods: {join_names(self.methods)}.")
        return min(matches, key=lambda name: name != wanted, default="")


def distinct_sets(masks: dict[Raters, pd.Series]) -> dict[Raters, pd.Series]:
    """The sets of raters worth showing side by side: none, if nobody is left out of any."""
    by_size = {mask.sum(): name for name, mask in reversed(masks.items()) if mask.any()}
    return {name: masks[name] for name in reversed(by_size.values())} if len(by_size) > 1 else {}


def comparisons_with(comparisons: pd.DataFrame, method: str, side: str) -> pd.DataFrame:
    """The comparisons that involve a method, each oriented so that the method is on the given side."""
    if comparisons.empty:
        return comparisons
    rows = comparisons[(comparisons["a"].to_numpy() == method) | (comparisons["b"].to_numpy() == method)]
    return swapped(rows, rows[side].to_numpy() != method)


def swapped(tests: pd.DataFrame, mask: np.ndarray) -> pd.DataFrame:
    """With a and b exchanged in the rows that the mask chooses."""
    if not mask.any():
        return tests
    old = {name: tests[name].to_numpy() for name in tests}
    new = {"a": old["b"], "b": old["a"], "ci_low": -old["ci_high"], "ci_high": -old["ci_low"]}
    new |= {name: -old[name] for name in ("difference", "t", "effect_size") if name in old}
    new |= {"w": old["w_max"] - old["w"]} if "w" in old else {}
    return pd.DataFrame(old | {name: np.where(mask, new[name], old[name]) for name in new}, tests.index)


def join_names(names: list[str], limit: int = 8) -> str:
    shown = [*names[:limit], f"{len(names) - limit:,} more"] if len(names) > limit else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
