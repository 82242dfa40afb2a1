"""An eye on another clock, and outputs whose names collide or mislead."""

import sys

import numpy as np
import polars as pl
import pytest
from reading.logs import own_columns, save, unity_rotation

from headwise import read


@pytest.mark.parametrize(("unit", "offset"), [(1000, 0), (1, 500), (1e6, 500)])
def test_an_eye_on_another_clock_is_refused_and_inspect_finds_it(tmp_path, truth, command, unit, offset):
    path = save(tmp_path / "log.csv", own_columns(truth) | {"gaze_time": (truth.time + offset) * unit})
    status, _, errors = command("classify", path)
    assert (status, "headwise inspect" in errors) == (1, True)
    assert command("inspect", path, "--write-layout", tmp_path / "my.toml")[0] == 0
    np.testing.assert_allclose(read(path, tmp_path / "my.toml").gaze_time, truth.time, atol=1e-6)


def test_gaze_that_goes_unused_is_warned_of(tmp_path, truth, command):
    for late in (0, 1):
        path = save(tmp_path / "log.csv", own_columns(truth) | {"gaze_time": truth.time - 0.9 * late})
        assert command("classify", path)[2].count("nearly all movement is unknown") == late


def test_one_methods_results_are_not_replaced_by_anothers(tmp_path, truth, command):
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        save(tmp_path / name / f"{name}.csv", own_columns(truth))
    results = tmp_path / "results"
    assert command("detect", tmp_path / "a", "-o", results)[0] == 0
    before = {file: file.read_bytes() for file in results.iterdir()}
    for source in ("a", "a/a.csv"):
        status, _, errors = command("classify", tmp_path / source, "-o", results)
        assert (status, "holds the events of svt" in errors) == (1, True)
    assert before == {file: file.read_bytes() for file in results.iterdir()}
    for _ in range(2):
        assert command("classify", tmp_path / "b", "-o", results)[0] == 0
    summary = pl.read_csv(results / "summary.tsv", separator="\t", null_values="n/a")
    assert [name[-5:] for name in summary["file"]] == ["a.csv", "b.csv"]
    assert summary["events"].min() > 0


@pytest.mark.parametrize("several", [False, True])
@pytest.mark.parametrize("output", ["-o e.xlsx", "--samples s.json", "--report rep.pdf", "-o -", "--report -"])
def test_misleading_names_are_refused(tmp_path, own, command, monkeypatch, output, several):
    monkeypatch.chdir(tmp_path)
    assert command("classify", tmp_path if several else own, *output.split())[0] == 1
    assert list(tmp_path.iterdir()) == [own]


def test_a_missing_extra_names_the_file(tmp_path, own, command, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyxdf", None)
    (tmp_path / "lab.xdf").write_bytes(b"XDF:")
    assert "lab.xdf: this needs pyxdf" in command("classify", tmp_path)[2]


def test_nor_are_its_reports(tmp_path, own, command):
    statuses = [command(name, own, "--report", f"{tmp_path}/pages/")[0] for name in ("detect", "detect", "classify")]
    assert statuses == [0, 0, 1]


@pytest.mark.parametrize("line", ["simulate disks -o e.xlsx", "simulate disks -o -", "score . -o e.xlsx"])
def test_other_commands_refuse_misleading_names(tmp_path, own, command, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    assert command(*line.split())[0] == 1
    assert list(tmp_path.iterdir()) == [own]


def test_the_report_gives_the_rates_that_inspect_does(tmp_path, truth, command):
    turning = truth[:]
    turning.head = unity_rotation(0, 10 * truth.time, 0).as_quat()
    path = save(tmp_path / "log.csv", own_columns(turning[np.arange(len(truth)).repeat(2)]))
    command("detect", path, "--report", tmp_path / "page.html")
    page, shown = (tmp_path / "page.html").read_text("utf-8"), command("inspect", path)[1]
    assert "Rows a second</th><td>180.1" in page and "180.1 a second" in shown
    assert "poses a second</th><td>90.0" in page and "90.0 new samples" in shown
