import re
from dataclasses import fields
from pathlib import Path

import pytest
from typer.testing import CliRunner

from guiltby.cli.app import app
from guiltby.core.errors import GuiltbyError
from guiltby.methods.parameters import parse_parameters
from guiltby.methods.registry import METHODS


def parsed(name, **given):
    return parse_parameters(METHODS[name].method_class, given)


def test_text_and_python_values_take_each_fields_type():
    assert parsed("klr", tau="0.1, 3", augment="Yes") == {"tau": (0.1, 3.0), "augment": True}
    assert parsed("klr", tau=0.5) == parsed("klr", tau=[0.5]) == {"tau": (0.5,)}
    assert parsed("linkage-global", cap="none", proteomes=Path("Fly.fa")) == {
        "cap": None,
        "proteomes": ("Fly.fa",),
    }
    assert parsed("bmrf", **{"burn-in": "20", "combine": "MULTI"}) == {
        "burn_in": 20,
        "combine": "multi",
    }


@pytest.mark.parametrize(
    ("name", "key", "value", "message"),
    [
        ("fcml", "alpah", "0.1", "did you mean 'alpha'"),
        ("fcml", "alpha", "1", "alpha must lie between 0 and 0.999"),
        ("fcml", "boundary", "best", "zero, balanced, f1"),
        ("fcml", "seed", "-1", "seed must be at least 0"),
        ("knn", "k", "2.5", "k must be a whole number"),
        ("knn", "k", "0", "k must be at least 1"),
        ("klr", "penalty", "inf", "penalty must be a number"),
        ("klr", "tau", "1,nan", "tau must be a number"),
    ],
)
def test_a_bad_setting_is_named(name, key, value, message):
    with pytest.raises(GuiltbyError, match=message):
        parsed(name, **{key: value})


@pytest.mark.parametrize("name", METHODS)
def test_the_listing_shows_every_default_as_it_can_be_typed(name):
    listing = CliRunner().invoke(app, ["methods", name]).output
    shown = parsed(name, **dict(re.findall(r"^  --set (\w+)=(\S*)", listing, re.M)))
    defaults = {field.name: field.default for field in fields(METHODS[name].method_class)}
    assert {"seed": 0} | shown == {"seed": 0} | defaults
    assert METHODS[name].citation in " ".join(listing.split())
