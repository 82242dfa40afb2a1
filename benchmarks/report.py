"""Times the report of a recording: writing it, and using it in Chromium."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

from _inputs import LENGTHS, recording
from _measure import best, duration, heading, row, verdict
from playwright.sync_api import Page, sync_playwright

from headwise.detection import METHODS, detect
from headwise.report import write_report


def main(path: Path, page: Page) -> None:
    def open_page() -> None:
        page.goto(path.as_uri(), timeout=120_000)
        page.wait_for_selector("body[data-ready]", timeout=120_000)

    heading("Five methods", "Size", "Write", "Open", "Show all", "Zoom to 5 s", "Target", "Met")
    for length, seconds in LENGTHS.items():
        made = recording(seconds)
        jobs = {
            "write": partial(write_report, path, made, {method: detect(made, method) for method in METHODS}),
            "open": open_page,
            "all": partial(page.evaluate, "timeline.show(0, timeline.end)"),
            "zoom": partial(page.evaluate, f"timeline.show({seconds / 3}, {seconds / 3 + 5})"),
        }
        times = best(jobs, 1 if length == "10 h" else 2).values()
        target = verdict("5 s each", max(times) < 5, length == "1 h")
        row(length, f"{path.stat().st_size / 1e6:.0f} MB", *map(duration, times), *target)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        main(Path(scratch, "report.html"), browser.new_page())
