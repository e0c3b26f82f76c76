"""Making `report.html`, and opening it in Chromium, for the yeast and human proteomes.

GUILTBY_RUNS may name a folder with finished runs called `yeast` and `human`. Otherwise they are
predicted first, which takes some minutes.
"""

import os
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import guiltby
from benchmarks import datasets
from benchmarks.tasks import study_of
from benchmarks.timing import Row, time_call
from guiltby.report.run import run_report
from tests.browsers import chromium

DATASETS = {"yeast": datasets.yeast_2020, "human": datasets.human}


def seconds_to_open(file: Path) -> float:
    """From asking for the file until the table has rows, in a browser that is already running."""
    with chromium() as browser:
        page, start = browser.new_page(), time.perf_counter()
        page.goto(file.as_uri(), wait_until="commit")
        page.wait_for_selector("#rows tbody tr")
        return time.perf_counter() - start


def measure() -> list[Row]:
    rows, finished = [], os.environ.get("GUILTBY_RUNS")
    for name, dataset in DATASETS.items():
        run = (
            guiltby.open_run(Path(finished, name))
            if finished
            else guiltby.predict(study_of(dataset))
        )
        text, cost = time_call(partial(run_report, run))
        with TemporaryDirectory() as scratch:
            file = Path(scratch, "report.html")
            file.write_text(text, encoding="utf-8")
            note = f"{file.stat().st_size / 1e6:.1f} MB; opens in {seconds_to_open(file):.1f} s"
        rows.append(
            Row(f"Making the report, {name}", cost, target="20 MB; opens in 2 s", note=note)
        )
    return rows
