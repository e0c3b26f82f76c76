import json

import pytest
from typer.testing import CliRunner

from guiltby import GuiltbyError, inspect
from guiltby.cli.app import app
from tests.formats import lab


def arguments(options):
    return [each for role, path in options.items() for each in (f"--{role}", str(path))]


def test_json_counts_what_was_read_dropped_and_joined(tmp_path):
    rows = [*lab.GAF, lab.gaf_row(lab.IDS[0], lab.ROOT, "ND")]
    options = lab.files(tmp_path, "network", "complexes", annotations=rows)
    facts = json.loads(CliRunner().invoke(app, ["inspect", *arguments(options), "--json"]).stdout)
    assert (facts["proteins"], facts["annotated"], facts["negated"]) == (120, 100, 1)
    assert facts["aspects"] == {"P": {"proteins": 100, "terms": 5}}
    gaf, network = facts["files"][:2]
    assert (gaf["format"], gaf["rows"], gaf["dropped"]) == ("GAF", 102, {"ND (nothing known)": 1})
    assert (network["ids"], network["matched"]) == (120, 100)
    coverage = [(each["proteins"], each["annotated"], each["size"]) for each in facts["sources"]]
    assert coverage == [(120, 100, len(lab.PAIRS)), (60, 60, 20)]
    assert (facts["methods"]["majority"], facts["methods"]["homology"]) == (True, False)


def test_files_that_do_not_join_are_still_described(tmp_path):
    options = lab.files(tmp_path, "network")
    del options["ids"]
    assert inspect(**options).to_frame()["matched"].to_list() == [0, 0, 0]
    result = CliRunner().invoke(app, ["inspect", *arguments(options)])
    assert "120 ids, 0 (0.0%) in another file" in result.stdout
    with pytest.raises(GuiltbyError, match="almost none of its ids"):
        raise result.exception
