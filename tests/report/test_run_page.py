import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

import guiltby
from guiltby.core.ontology import Ontology
from guiltby.report import embedded
from guiltby.report.run import run_report
from tests.studies import simulated
from tests.workflows import organism

MARKUP = "</script><img src=x onerror=alert(1)>{{7*7}}&amp;#"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    files = organism.write(folder / "inputs", "network", "domains", "hits")
    guiltby.predict(guiltby.read_study(**files), folder, settings={"trees": 10})
    return folder


@pytest.fixture
def page(visit, folder):
    return visit((folder / "report.html").read_text("utf-8"))


def cells(page, rows):
    return page.locator(rows).evaluate_all(
        "(rows) => rows.map((row) => [...row.children].map((cell) => cell.innerText.trim()))"
    )


def shown(page):
    """The protein and term of each row, through all the table's pages."""
    found = []
    while True:
        found += [
            (r[0].split()[-1], *re.findall(r"GO:\d+", r[1])) for r in cells(page, "#rows tbody tr")
        ]
        if page.is_disabled("#next"):
            return found
        page.dispatch_event("#next", "click")


def pairs(rows):
    return [(row["protein"], row["term"]) for row in rows]


def is_strong(row):
    return float(row["probability"]) >= 0.5 and float(row["prior"]) <= 0.1


def test_it_leads_with_the_counts_and_the_trust_of_the_run(page, folder):
    rows, record = organism.table(folder), guiltby.open_run(folder).record
    gained = len({row["protein"] for row in rows})
    assert page.inner_text("h1") == f"{gained} of 300 proteins gained a predicted function"
    assert "flatters" in page.inner_text("header")
    assert "agree" not in page.inner_text("body")
    first = {row["protein"] for row in rows if row["aspect"] == "P"}
    first -= {protein for protein, term in organism.KNOWN if term in organism.PATHWAYS}
    expected = record["aspects"]["P"]["unknown"]["accuracy"]["expected"]["precision"]
    label, proteins, _, right = cells(page, ".card tbody tr")[0]
    assert (label, proteins, right) == ("First terms", str(len(first)), f"{expected:.0%}")
    # The network tells the process, and the domains and homologues the function.
    leading = page.locator(".card .sources > :first-child").all_inner_texts()
    assert leading[0] == "network"
    assert leading[1] in ("domains", "homology")
    assert page.locator(".plot").count() == 2
    assert "1 left out: ND" in page.inner_text(".inputs")


def test_the_table_holds_every_prediction_in_order(page, folder):
    assert shown(page) == pairs(organism.table(folder))


def test_search_takes_any_name_and_every_word(page, folder):
    rows, protein = organism.table(folder), organism.SHALLOW[5]
    page.fill("[name=words]", organism.ORFS[protein].lower())
    own = [row for row in rows if row["protein"] == organism.IDS[protein]]
    assert shown(page) == pairs(own) != []
    page.fill("[name=words]", f"pathway {organism.IDS[protein]}")
    assert shown(page) == pairs(row for row in own if "pathway" in row["name"]) != []
    page.fill("[name=words]", organism.STEPS[2])
    assert shown(page) == pairs(row for row in rows if row["term"] == organism.STEPS[2]) != []
    page.fill("[name=words]", "(.*")
    assert page.inner_text("#count").startswith("No rows")


def test_filters_combine(page, folder):
    page.select_option("[name=aspect]", "P")
    page.select_option("[name=knowledge]", "partial")
    wanted = [
        r for r in organism.table(folder) if (r["aspect"], r["knowledge"]) == ("P", "partial")
    ]
    assert shown(page) == pairs(wanted) != []


def test_strong_predictions_are_likely_and_specific(visit):
    run = guiltby.predict(simulated(400, 16), method="knn")
    rows, page = run.to_frame().to_dicts(), visit(run_report(run))
    strong = list(filter(is_strong, rows))
    assert 0 < len(strong) < len(rows)
    assert f"{len({row['protein'] for row in strong})} proteins have" in page.inner_text(".lead")
    page.check("[name=strong]")
    assert page.inner_text("#count").endswith(f" of {len(strong)}")


def test_a_column_sorts_one_way_then_the_other_then_not(page, folder):
    rows = organism.table(folder)
    for sign in (-1, 1, 0):
        page.get_by_role("button", name="Probability").click()
        assert shown(page) == pairs(sorted(rows, key=lambda row: sign * float(row["probability"])))
    page.get_by_role("button", name="Protein").click()
    numbers = [organism.IDS.index(protein) for protein, _ in shown(page)]
    numbers = [each for each in numbers if each != organism.FORMULA]
    assert numbers == sorted(numbers)


def test_a_protein_opens_with_the_reasons_that_explain_gives(page, folder):
    protein, term = organism.IDS[250], organism.STEPS[organism.module(250)]
    (verdict,) = guiltby.explain(folder, protein, term).terms
    page.fill("[name=words]", f"{protein} {term}")
    page.click("#rows tbody td:nth-child(2)")
    expect(page.locator("#protein h2")).to_have_text(f"Why {verdict.name}?")
    assert page.is_hidden("main")

    lines = {label: rest for label, *rest in cells(page, ".reasons tr")}
    values = {k: float(v[0].replace("\N{MINUS SIGN}", "-").strip(">")) for k, v in lines.items()}
    assert values.pop("Probability") == pytest.approx(verdict.probability, abs=0.011)
    assert sum(values.values()) == pytest.approx(verdict.probability, abs=0.006 * len(values))
    network = next(each for each in verdict.reasons if each.source == "network")
    assert values["network"] == pytest.approx(network.share, abs=0.006)
    assert lines["network"][2].startswith(f"{len(network.partners)} of {network.heard} annotated")
    assert f"{network.partners[0].symbol}{network.partners[0].weight:.2f}" in lines["network"][2]

    filled = page.locator(".neighbourhood g:not(.lacks) > a > text").all_text_contents()
    assert {each.symbol for each in network.partners} <= set(filled)
    assert all((organism.IDS[organism.SYMBOLS.index(s)], term) in organism.KNOWN for s in filled)
    path = page.locator(".tree li:has(.chosen) > .term").evaluate_all(
        "(e) => e.map((t) => t.title)"
    )
    assert path == sorted(organism.above(term), key=lambda each: len(organism.above(each)))

    page.click(".reasons .witness a")
    expect(page.locator("#protein h1")).not_to_contain_text(protein)
    page.get_by_text("Back to the table").click()
    expect(page.locator("main")).to_be_visible()
    assert shown(page) == [(protein, term)]


def test_a_groups_members_are_counted_as_explain_counts_them(visit, folder):
    protein, term = organism.IDS[250], organism.ACTIVITIES[organism.family(250)]
    (verdict,) = guiltby.explain(folder, protein, term).terms
    (group,) = next(each for each in verdict.reasons if each.source == "domains").groups
    text = (folder / "report.html").read_text("utf-8")
    page = visit(text, f"#protein={protein}&term={term}", ready=".reasons")
    assert f"{group.group}{group.supporting} of {group.annotated}" in page.inner_text(".reasons")


def test_a_protein_without_a_row_can_still_be_opened(page):
    page.fill("[name=words]", organism.SYMBOLS[organism.LONERS[0]])
    page.click("#others a")
    expect(page.locator("#protein")).to_contain_text("Predicted (0)")
    assert "step of pathway" in page.inner_text(".own")


def test_printing_leaves_out_the_controls_and_fits_the_paper(page):
    page.set_viewport_size({"width": 680, "height": 1000})
    page.emulate_media(media="print")
    fits = "(all) => all.every((each) => each.scrollWidth <= each.clientWidth)"
    assert page.is_hidden("#filters")
    assert page.locator("html, .card, .scroll").evaluate_all(fits)
    page.click("#rows tbody a")
    expect(page.locator(".reasons")).to_be_visible()
    assert page.locator("html, .scroll").evaluate_all(fits)


def test_names_with_markup_stay_text(visit):
    study = simulated(120, 4)
    proteins, ontology = study.proteins + MARKUP, study.ontology
    ontology = replace(ontology, ids=ontology.ids + MARKUP, names=ontology.names + MARKUP)
    (network,), domains = study.evidence.networks, study.evidence.groups[0]
    evidence = type(study.evidence)(
        proteins,
        networks=(replace(network, name=f"net{MARKUP}"),),
        groups=(replace(domains, name="__proto__", labels=domains.labels + MARKUP),),
    )
    annotations = replace(study.annotations, proteins=proteins, ontology=ontology)
    study = replace(study, evidence=evidence, annotations=annotations, aliases={f"a{MARKUP}": 0})
    run = guiltby.predict(study, settings={"trees": 0})
    page = visit(run_report(replace(run, record={**run.record, "notices": [MARKUP]})))
    for place in (".notice", ".sources", "#influence", "#rows"):
        assert MARKUP in page.text_content(place)
    page.click("#rows tbody a")
    for place in ("#protein h1", "#protein h2", ".reasons", ".neighbourhood", ".tree"):
        expect(page.locator(place)).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_ROWS"])
def test_a_run_too_large_keeps_its_best_rows_and_says_so(visit, folder, monkeypatch, limit):
    def size(text):
        return sum(map(len, re.findall(r'-data">([^<]*)', text)))

    run = guiltby.open_run(folder)
    whole = run_report(run)
    most = {"MOST_BYTES": int(size(whole) * 0.8), "MOST_ROWS": 30}[limit]
    monkeypatch.setattr(embedded, limit, most)
    cut = run_report(run)
    page = visit(cut)
    kept = shown(page)
    assert 0 < (size(cut) if limit == "MOST_BYTES" else len(kept)) <= most
    assert kept == pairs(organism.table(folder))[: len(kept)]
    assert f"only the first {len(kept)} rows" in page.inner_text("#left-out")
    assert 'id="left-out"' not in whole
    address = "#protein={}&term={}".format(*kept[-1])
    reasons = [visit(each, address, ".reasons").inner_text(".reasons") for each in (cut, whole)]
    assert reasons[0] == reasons[1]


def test_electronic_labels_give_agreement_and_flat_ones_no_hierarchy(visit):
    study = simulated(120, 4)
    statements = study.annotations
    flat = Ontology.from_links(study.ontology.ids)
    statements = replace(statements, ontology=flat, code=np.full(len(statements), "IEA"))
    study = replace(study, annotations=statements, codes=frozenset({"IEA"}))
    page = visit(run_report(guiltby.predict(study, method="majority")))
    text = page.inner_text("body")
    assert "Expected to agree" in text
    assert "Schwikowski" in text
    assert not re.search(r"accuracy|Expected right", text)
    page.click("#rows tbody a")
    expect(page.locator("#protein")).to_contain_text("follow the sources' votes")
    assert page.locator(".tree").count() == 0


def test_a_run_without_any_prediction_gets_a_page(visit, folder):
    files = {path.stem: path for path in (folder / "inputs").iterdir()}
    loner = organism.IDS[organism.LONERS[0]]
    run = guiltby.predict(guiltby.read_study(**files), method="majority", targets=[loner])
    page = visit(run_report(run))
    assert page.inner_text("h1").startswith("0 of 1 ")
    assert "1 protein has no evidence" in page.inner_text(".lead")
    assert page.inner_text("#count") == "No rows"


def test_annotate_names_its_model_and_opens_only_the_new_proteins(visit, tmp_path):
    files = organism.write(tmp_path, "sequences")
    guiltby.train(guiltby.read_study(**files), tmp_path / "model")
    new = tmp_path / "new.fasta"
    new.write_text("".join(f">new{row[0][1:]}\n" for row in organism.EVIDENCE["sequences"][:9]))
    page = visit(run_report(guiltby.annotate(new, tmp_path / "model")))
    assert " of 9 proteins" in page.inner_text("h1")
    assert "annotations.txt" in page.locator(".inputs").last.inner_text()
    page.fill("[name=words]", "activity")
    page.click("#rows tbody a")
    expect(page.locator(".reasons")).to_contain_text("homologues have it: GEN")
    assert page.locator(".reasons a").count() == 0
