from dataclasses import replace
from xml.etree import ElementTree

import pytest

from guiltby import benchmark
from tests.studies import simulated

MARKUP = "<img src=x onerror=alert(1)>$x$"
FIGURES = {
    *("ranking", "precision-recall", "reliability", "precision-by-size", "auc-by-size"),
    *("per-term", "label-correlation", "boundary", "sharing-1"),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Its terms and sources have markup in their names."""
    study, folder = simulated(160, 6), tmp_path_factory.mktemp("benchmark")
    ontology = replace(study.ontology, names=MARKUP[:20] + study.ontology.names)
    evidence = replace(
        study.evidence,
        networks=(replace(study.evidence.networks[0], name=MARKUP),),
        profiles=(replace(study.evidence.profiles[0], name=f"</svg>{MARKUP}"),),
    )
    study = replace(
        study, evidence=evidence, annotations=replace(study.annotations, ontology=ontology)
    )
    return benchmark(study, folder, methods="baselines", mask=30, figures=True), folder


def test_each_figure_is_saved_as_svg_with_names_as_text(run):
    files = {path.stem: ElementTree.parse(path).getroot() for path in run[1].glob("*.svg")}
    assert set(files) == {f"P-{name}" for name in FIGURES}
    assert MARKUP[:20] in "".join(files["P-label-correlation"].itertext())


def test_the_page_shows_the_ranking_and_asks_for_nothing(run, visit):
    comparison, folder = run
    page = visit((folder / "report.html").read_text(encoding="utf-8"), ready="table")
    shown = page.locator("table").first.locator("tbody tr").all_inner_texts()
    assert page.locator("figure svg").count() == len(FIGURES)
    assert page.locator("img").count() == 0
    assert f"in {MARKUP} + " in page.inner_text("main")
    for text, row in zip(shown, comparison.rows("P", "all"), strict=True):
        figures = (f"{row[name]:.3f}" for name in ("fmax", "fmax_low", "fmax_high"))
        assert text.split()[:5] == "{} {} {} to {}".format(row["method"], *figures).split()


def test_one_method_without_intervals_or_calibration_still_gets_a_page(tmp_path):
    benchmark(simulated(160, 6), tmp_path, methods="naive", folds=2, raw=True, bootstrap=0)
    page = (tmp_path / "report.html").read_text()
    assert "Mean AP" in page
    assert "Fmax" not in page
    assert ">nan" not in page
