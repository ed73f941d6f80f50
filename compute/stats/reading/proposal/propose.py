"""Works out which column is what. A doubt makes the result a proposal, which the person must confirm."""

from collections.abc import Sequence

from compute.stats.design.settings import SETTINGS_COLUMN
from compute.stats.reading.exports import jspsych, potato
from compute.stats.reading.mapping import SETTINGS, Mapping
from compute.stats.reading.proposal.draft import Draft
from compute.stats.reading.proposal.flags import check_flags
from compute.stats.reading.proposal.grouping import account_for_groups
from compute.stats.reading.proposal.questions import find_questions
from compute.stats.reading.proposal.scores import find_scores
from compute.stats.reading.proposal.trials import choose_trials
from compute.stats.reading.proposal.usual import assign_answers, assign_labels
from compute.stats.reading.proposal.votes import complete_votes, find_winners
from compute.stats.reading.reshape import chosen_rows, without_summaries
from compute.stats.reading.table import FILE, Table

# These write one file a rater, often without the rater's name.
FILE_PER_RATER = (jspsych.TOOL, potato.TOOL)


def propose(table: Table, given: Mapping, people_criteria: Sequence[str] | None = None) -> Draft:
    """What is given stands. `people_criteria` marks a judge's file."""
    given = given.resolved(table.headings)
    draft = Draft(chosen_rows(table, given.only), given, bool(given.columns), people_criteria)
    if SETTINGS_COLUMN in table.cells and SETTINGS_COLUMN not in given.headings:
        draft.assign(SETTINGS, [SETTINGS_COLUMN])
    if table.tool == jspsych.TOOL:
        choose_trials(draft)
    assign_answers(draft)
    assign_labels(draft)
    if table.tool in FILE_PER_RATER and FILE in table.cells and not draft.mapping.has("rater"):
        draft.assign("rater", [FILE])
    if not draft.mapping.answers and not find_winners(draft):
        (find_questions if table.is_survey else find_scores)(draft)
    if not draft.mapping.answers:
        return draft
    _name_the_judge(draft)
    draft.set_table(without_summaries(draft.table, draft.mapping))
    if draft.mapping["winner"]:
        complete_votes(draft)
    check_flags(draft)
    account_for_groups(draft)
    return draft


def _name_the_judge(draft: Draft) -> None:
    """In a judge's file, a score column is named after its metric unless it is named after a criterion."""
    if draft.people_criteria is not None and not draft.mapping.has("rater") and draft.holds_metrics():
        draft.set_across("rater")
