"""Refuses, before any work is done, a run that would replace what should be kept."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from headwise import outputs
from headwise.batch.planning import Job
from headwise.errors import HeadwiseError
from headwise.outputs import StrPath
from headwise.reading.finding import is_output
from headwise.reading.layout_reading import load_layout
from headwise.reading.loading import is_recording


def check_jobs(
    jobs: Sequence[Job], inputs: Iterable[StrPath | None] = (), targets: Iterable[StrPath | None] = ()
) -> None:
    """Refuse a run with a bad layout, or whose outputs would replace a recording, other `inputs` or each other."""
    written = [*targets, *(path for job in jobs for path in (job.events, job.samples, job.report))]
    sidecars = [outputs.sidecar_path(job.events) for job in jobs if job.events]
    used = [*inputs, *(path for job in jobs for path in (job.source, job.eye, job.layout))]
    outputs.check_targets([*written, *sidecars], used)
    layouts = [load_layout(layout) for layout in {job.layout for job in jobs} if layout]
    for path in map(Path, filter(None, written)):
        if path.is_file() and not is_output(path) and is_recording(path, layouts):
            raise HeadwiseError(f"{path} is a recording. Choose another name for the output")
    for job in jobs:
        outputs.check_endings(tables=[job.events, job.samples], pages=[job.report])
        if job.events:
            outputs.check_sidecar(job.events)


def check_method(paths: Iterable[Path | None], method: str) -> None:
    """Refuse to replace events or reports of another method, since its files get the same names."""
    for path in filter(None, paths):
        if path.is_file() and (earlier := _method_of(path)) and earlier != method:
            raise HeadwiseError(
                f"{path} holds the events of {earlier}, and those of {method} would replace them. "
                "Choose another folder for the output, or remove the earlier results"
            )


def _method_of(output: Path) -> str | None:
    if output.suffix == ".html":
        with output.open(encoding="utf-8", errors="replace") as page:
            found = re.search('<meta name="method" content="([^"]*)"', page.read(500))
        return found[1] if found else None
    outputs.check_sidecar(output)
    return outputs.read_settings(output).get("method")
