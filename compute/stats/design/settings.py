"""What a study settles about its analysis. Exported answers carry it, so that they give the same results."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from compute.stats.design.analysis_plan import AnalysisPlan

Scale = tuple[float, float]
# The method that is singled out where none is named.
OURS = "ours"
SETTINGS_COLUMN = "analysis_settings"


@dataclass(frozen=True, kw_only=True)
class Settings:
    # The method that the others are set against: by default one called "ours", or else the leader.
    ours: str = ""
    scales: Mapping[str, Scale] = field(default_factory=dict)
    # The criteria that ask about a fault: a low score, or not being chosen, is better.
    lower_is_better: frozenset[str] = frozenset()
    plan: AnalysisPlan = field(default_factory=AnalysisPlan)

    def as_json(self) -> str:
        """Empty where the answers alone give the same results."""
        plan = vars(self.plan) | {"ended": sorted(map(sorted, self.plan.ended))}
        fields = {
            "ours": self.ours.casefold() != OURS and self.ours,
            # Scales decide whether criteria are averaged, and how a score is reversed for that.
            "scales": (self.lower_is_better or len(set(self.scales.values())) > 1) and dict(self.scales),
            "lower_is_better": sorted(self.lower_is_better),
            "plan": self.plan != AnalysisPlan() and plan,
        }
        stated = {name: value for name, value in fields.items() if value}
        return json.dumps(stated) if stated else ""


def with_settings(
    header: Sequence[str], rows: Iterable[Sequence[object]], settings: Settings
) -> Iterator[Sequence[object]]:
    """The header and the rows, which start with the rater. Any settings go into a last column.

    They stand in each rater's first row: in every row they could make the file too large to read.
    """
    if not (text := settings.as_json()):
        yield from (header, *rows)
        return
    yield (*header, SETTINGS_COLUMN)
    seen = set()
    for row in rows:
        yield (*row, "" if row[0] in seen else text)
        seen.add(row[0])
