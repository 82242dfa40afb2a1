"""Reads, analyses and writes each job."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from headwise import outputs
from headwise.batch.annotating import annotate
from headwise.batch.guarding import check_jobs
from headwise.batch.planning import Job
from headwise.errors import HeadwiseError
from headwise.outputs import StrPath
from headwise.reading import quality
from headwise.reading.loading import load
from headwise.recording import Recording


@dataclass
class Findings:
    """What an analysis gives for one recording. `settings` go to the sidecar, and should name the `method`."""

    events: pl.DataFrame
    settings: Mapping[str, Any]
    samples: pl.DataFrame | None = None
    warnings: Sequence[str] = ()


Analysis = Callable[[Recording], Findings]


@dataclass
class Outcome:
    job: Job
    events: pl.DataFrame | None = None
    seconds: float | None = None
    skipped: int | None = None
    warnings: list[str] = field(default_factory=list)
    error: str | None = None


def process(job: Job, analyse: Analysis) -> Outcome:
    """Read, analyse and write one file."""
    reading = load(job.source, job.layout, eye=job.eye, dejitter=job.dejitter, head_only=not (job.gaze or job.report))
    quality.check(reading, gaze=job.gaze, strict=job.strict)
    recording = reading.recording
    findings = analyse(recording)
    reading.warnings += findings.warnings
    findings.events = annotate(findings.events, recording)
    if job.events:
        source = {"source": job.source.name, "layout": Path(reading.layout.name).name, "skipped_rows": reading.skipped}
        outputs.write_events(job.events, findings.events, {**findings.settings, **source, "warnings": reading.warnings})
    if job.samples and findings.samples is not None:
        outputs.write_table(job.samples, findings.samples, decimals=6)
    if job.report:
        from headwise.report import write_report

        write_report(job.report, recording, {findings.settings.get("method", ""): findings.events}, findings.samples)
    return Outcome(job, findings.events, reading.timing.seconds, sum(reading.skipped.values()), reading.warnings)


def _attempt(job: Job, analyse: Analysis) -> Outcome:
    try:
        return process(job, analyse)
    except (HeadwiseError, OSError) as error:
        return Outcome(job, error=str(error))
    except Exception as error:  # a fault of ours must not cost the user the other files either
        return Outcome(job, error=f"{job.source}: unexpected {error!r}")


def run(
    jobs: Sequence[Job],
    analyse: Analysis,
    *,
    workers: int = -1,
    progress: bool = False,
    inputs: Iterable[StrPath | None] = (),
    targets: Iterable[StrPath | None] = (),
) -> list[Outcome]:
    """Process all jobs, on `workers` threads (-1: one a core) or on the backend of an enclosing `parallel_config`.

    `inputs` and `targets` are the caller's other files, for `check_jobs`.
    """
    import joblib
    from tqdm import tqdm

    check_jobs(jobs, inputs, targets)
    parallel = joblib.Parallel(n_jobs=workers, prefer="threads", return_as="generator")
    outcomes = parallel(joblib.delayed(_attempt)(job, analyse) for job in jobs)
    return list(tqdm(outcomes, total=len(jobs), unit="file", leave=False, disable=None if progress else True))
