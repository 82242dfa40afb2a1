"""The table with a row for each file of a run."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from headwise import outputs
from headwise.batch.planning import Job
from headwise.batch.provenance import check_source, made_with, source_id
from headwise.batch.running import Outcome
from headwise.errors import HeadwiseError
from headwise.formulas import restore

LAST_COLUMNS = {"skipped_rows": pl.Int64, "status": pl.String, "message": pl.String}


def summarise(outcomes: Sequence[Outcome]) -> pl.DataFrame:
    """A row for each file: its length, how many events of each kind it has, and what went wrong."""
    counts = [None if it.events is None else Counter(it.events["trial_type"]) for it in outcomes]
    kinds = sorted({kind for count in counts for kind in count or ()})
    rows = []
    for outcome, count in zip(outcomes, counts, strict=True):
        events = [None] * (1 + len(kinds)) if count is None else [count.total(), *(count[kind] for kind in kinds)]
        seconds = outcome.seconds and round(outcome.seconds, 1)
        status = "failed" if outcome.error else "warning" if outcome.warnings else "ok"
        message = _as_unicode(outcome.error or "; ".join(outcome.warnings))
        rows.append([_as_unicode(str(outcome.job.source)), seconds, *events, outcome.skipped, status, message])
    schema = {"file": pl.String, "seconds": pl.Float64} | dict.fromkeys(["events", *kinds], pl.Int64) | LAST_COLUMNS
    return pl.DataFrame(rows, schema, orient="row")


def _as_unicode(text: str) -> str:
    """A file's name need not be."""
    return text.encode(errors="replace").decode()


def earlier_summary(path: Path, jobs: Sequence[Job]) -> pl.DataFrame:
    """The rows of a saved summary that these jobs will not renew, as text."""
    if not path.is_file():
        return pl.DataFrame()
    if not path.read_bytes().startswith(b"file\tseconds\t"):
        raise HeadwiseError(f"{path} is not a summary of ours, and would be replaced. Choose another folder")
    try:
        rows = pl.read_csv(path.read_bytes(), separator="\t", infer_schema=False, null_values="n/a")
    except pl.exceptions.PolarsError:
        raise HeadwiseError(f"{path} is damaged. Remove it, or choose another folder") from None
    renewed = {job.source.resolve() for job in jobs}
    files = [Path(restore(name or "")) for name in rows["file"]]
    again = [job for job in jobs if job.events and job.events.exists()]
    _check_namesakes(again, files)
    replaced = {job.source.name for job in again}
    moved = {file for file in files if file.name in replaced and not file.exists()}
    kept = [file.resolve() not in renewed and file not in moved for file in files]
    return rows.filter(pl.Series(kept, dtype=pl.Boolean))


def _check_namesakes(jobs: Sequence[Job], listed: Sequence[Path]) -> None:
    """Where a sidecar has no `source_id`, only the summary tells whose the events are."""
    known, by_name = {file.resolve() for file in listed}, {file.name: file for file in listed if file.is_file()}
    for job in jobs:
        other = by_name.get(job.source.name)
        if other and job.events and job.source.resolve() not in known and "source_id" not in made_with(job.events):
            check_source(job.events, source_id(other, job.events), job.source)


def write_summary(path: Path, summary: pl.DataFrame, earlier: pl.DataFrame) -> None:
    if len(earlier):
        earlier = earlier.with_columns(pl.all().map_elements(restore, pl.String))
        summary = pl.concat([earlier, summary.cast(pl.String)], how="diagonal")
        summary = summary.select(pl.exclude(*LAST_COLUMNS), *LAST_COLUMNS)
    outputs.write_table(path, summary)
