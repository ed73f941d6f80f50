from dataclasses import dataclass, field

import pandas as pd

RATING_COLUMNS = ("rater", "item", "method", "criterion", "score")
VOTE_COLUMNS = ("rater", "item", "a", "b", "winner")
TIE = "tie"
# The criterion of a table that names none.
SOLE_CRITERION = "score"


@dataclass(frozen=True)
class Answers:
    """Ratings or votes in long form. A column that the source lacks holds empty text."""

    rows: pd.DataFrame
    warnings: list[str] = field(default_factory=list)

    @property
    def are_votes(self) -> bool:
        return "winner" in self.rows
