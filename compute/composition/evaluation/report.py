"""An evaluation as tables and as ROC charts."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from tabulate import tabulate

from compute.composition.evaluation.scoring import CHANCE, FALSE_POSITIVE_RATES
from compute.files import written_by_rename

TITLES = {
    "pieces": "Pieces of one video",
    "mixed": "Pieces of several videos",
    "labelled": "Labelled pairs",
}
HEADINGS = {
    "auc": "AUC",
    "true_cuts": "True cuts",
    "true_cuts_either_way": "either way",
    "order_error": "Order error",
    "order_error_either_way": "either way",
    "reversals": "Reversals",
    "rise": "Rise",
}


def as_markdown(tests: dict[str, Any]) -> str:
    return "\n\n".join(
        f"{TITLES[name]}: {test['cases']} sets in {test['sources']} independent groups\n\n{_table(test)}"
        for name, test in tests.items()
    )


def _table(test: dict[str, Any]) -> str:
    rows = [[key, *map(_cell, method["scores"].values())] for key, method in test["methods"].items()]
    headings = ["Method", *(HEADINGS[name] for name in test["methods"][CHANCE]["scores"])]
    return tabulate(rows, headings, "github", disable_numparse=True)


def _cell(score: dict[str, Any]) -> str:
    return f"{score['mean']:z.2f}" + ("" if score["margin"] is None else f" ±{score['margin']:.2f}")


def save_report(tests: dict[str, Any], folder: Path) -> None:
    with written_by_rename(folder / "evaluation.md") as scratch:
        scratch.write_text(as_markdown(tests) + "\n", encoding="utf-8")
    with written_by_rename(folder / "roc.svg") as scratch:
        _roc_chart(tests).savefig(scratch)


def _roc_chart(tests: dict[str, Any]) -> Figure:
    figure = Figure(figsize=(5 * len(tests), 5), layout="constrained")
    for axes, (name, test) in zip(
        figure.subplots(1, len(tests), squeeze=False)[0], tests.items(), strict=True
    ):
        for key, method in test["methods"].items():
            label = f"{key} ({method['scores']['auc']['mean']:.2f})"
            style: dict[str, Any] = {"color": "black", "linestyle": ":"} if key == CHANCE else {}
            axes.plot([0, *FALSE_POSITIVE_RATES], [0, *method["roc"]], label=label, **style)
        axes.set(title=TITLES[name], xlabel="False positive rate", ylabel="True positive rate")
        axes.legend(title="Method (AUC)", loc="lower right", fontsize="small")
    return figure
