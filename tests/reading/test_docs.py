"""The manual's examples run."""

import re
import shutil
from pathlib import Path

from headwise.reading.layout import Layout, built_in

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_layouts():
    assert [len(Layout.parse(it).gaze.eyes) for it in examples("layouts.md", "toml")] == [1, 2]


def test_every_built_in_layout_is_listed():
    page = (DOCS / "reading.md").read_text(encoding="utf-8")
    assert [name for name in built_in() if f"| `{name}` |" not in page] == []


def test_the_batch_example(tmp_path, own, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("study").mkdir()
    shutil.copy(own, "study")
    exec(examples("outputs.md", "python")[0], {})
    assert Path("results/session_events.tsv").is_file()
