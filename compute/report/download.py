"""The report as files: tables, figures, data and the methods paragraph."""

import io
import json
import zipfile
from pathlib import Path

import pandas as pd

from compute.errors import UserError
from compute.files import written_by_rename
from compute.report import latex
from compute.report.drawing.charts import figures
from compute.report.drawing.figures import figure_files
from compute.report.finding import findings
from compute.report.methods import cited_works, written
from compute.report.report import as_json, tables
from compute.report.table import Table
from compute.spreadsheet import csv_bytes
from compute.stats.design.settings import Settings, with_settings
from compute.stats.results import Analysis


def report_files(analysis: Analysis, tabled: list[Table] | None = None) -> dict[str, bytes]:
    """`tabled` replaces the analysis's own tables, for a caller that has more."""
    result, drawn, works = as_json(analysis), figures(analysis), cited_works(analysis)
    tabled = tables(analysis) if tabled is None else tabled
    document = latex.document(
        sources=[source.description for source in analysis.sources],
        findings=findings(analysis),
        notes=analysis.warnings,
        figures=[panels[0] for panels in drawn],
        tables=tabled,
        works=works,
    )
    texts = {
        "analysis.json": json.dumps(result, allow_nan=False),
        "methods.txt": "\n\n".join([result["methods_paragraph"], *(work.entry for work in works)]) + "\n",
        "methods.tex": written(analysis, latex.escaped, latex.cite) + "\n",
        "references.bib": "\n".join(work.bibtex for work in works),
        "report.tex": document,
        **{f"tables/{table.key}.tex": latex.table_source(table) for table in tabled},
        **{f"figures/{panels[0].key}.tex": latex.figure_source(panels[0]) for panels in drawn},
    }
    files = {name: text.encode() for name, text in texts.items()}
    answers = analysis.answers.rows
    is_excluded = answers["rater"].isin(analysis.options.excluded)
    files["raw/answers.csv"] = _raw(answers[~is_excluded], analysis.options)
    if is_excluded.any():
        files["raw/answers_with_excluded.csv"] = _raw(answers.assign(excluded=is_excluded), analysis.options)
    for name, judge in zip(("judge", "metrics"), analysis.judges, strict=False):
        files[f"raw/{name}.csv"] = _raw(judge.rows, Settings())
    for name in analysis.tables:
        rows = (
            [row | {"answers": analysis.simulation_label} for row in result[name]]
            if analysis.simulation_label
            else result[name]
        )
        files[f"csv/{name}.csv"] = csv_bytes([rows[0], *(row.values() for row in rows)])
    for panels in drawn:
        files |= {f"figures/{name}": content for name, content in figure_files(panels).items()}
    return files


def _raw(rows: pd.DataFrame, settings: Settings) -> bytes:
    return csv_bytes(with_settings(list(rows), rows.to_numpy(object), settings))


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write_files(files: dict[str, bytes], folder: Path, inputs: list[Path]) -> None:
    """Write into a folder, unless that would replace one of the files that were analysed."""
    if clashes := {path.resolve() for path in inputs} & {(folder / name).resolve() for name in files}:
        raise UserError(f"The report would replace its own input, {clashes.pop()}. Choose another folder.")
    try:
        for name, content in files.items():
            with written_by_rename(folder / name) as scratch:
                scratch.write_bytes(content)
    except OSError as error:
        raise UserError(f"The report cannot be written to {folder}: {error.strerror}.") from error
