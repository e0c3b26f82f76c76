"""Evaluation cases as the files that CAFA's tools read, and those tools' answers."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

NAMESPACES = {"P": "biological_process", "F": "molecular_function", "C": "cellular_component"}

_ASK = """
import json, sys
from cafaeval.evaluation import cafa_eval
answers = []
for options in json.loads(sys.argv[1]):
    table, _ = cafa_eval("go.obo", "scores", "truth.tsv", ia="ia.tsv", **options)
    best = table.groupby("ns").agg(fmax=("f", "max"), wfmax=("f_w", "max"), smin=("s_w", "min"))
    answers.append(best.to_dict("index"))
print(json.dumps(answers))
"""


def ask_cafaeval(folder, settings, *, package=None):
    """Fmax, weighted Fmax and Smin by aspect, for each setting; `package` holds a fork."""
    env = os.environ | ({"PYTHONPATH": str(Path(package).resolve())} if package else {})
    command = [sys.executable, "-c", _ASK, json.dumps(settings)]
    printed = subprocess.run(command, cwd=folder, env=env, stdout=subprocess.PIPE, check=True)
    return [
        {aspect: answer[name] for aspect, name in NAMESPACES.items() if name in answer}
        for answer in json.loads(printed.stdout)
    ]


def write_rows(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


def write_random_case(folder, seed, *, terms=40, proteins=50, weightless=0.1):
    """Three DAGs with redundant links and secondary ids; repeated, missing and foreign scores."""
    rng, stanzas, ids = np.random.default_rng(seed), ["format-version: 1.2"], []
    for number, namespace in enumerate(NAMESPACES.values(), start=1):
        own = [f"GO:{number}{i:06}" for i in range(terms)]
        for i, term in enumerate(own):
            stanzas += ["", "[Term]", f"id: {term}", f"name: term {i}", f"namespace: {namespace}"]
            stanzas += [f"alt_id: GO:{number}9{i:05}"]
            for parent in sorted(set(rng.choice(own[:i], 2))) if i else ():
                stanzas += [rng.choice(["is_a: ", "relationship: part_of "]) + parent]
        ids += own[1:] + [f"GO:{number}9{i:05}" for i in range(1, 4)]
    (folder / "go.obo").write_text("\n".join(stanzas) + "\n")
    truth = [(f"T{p:03}", term) for p in range(proteins) for term in rng.choice(ids, 4)]
    guesses = [(f"T{p:03}", term) for p in range(5, proteins + 5) for term in rng.choice(ids, 12)]
    scores = [(*pair, rng.beta(3, 2)) for pair in truth[20::2]]
    write_rows(folder / "scores/a.tsv", scores + [(*pair, rng.beta(1, 3)) for pair in guesses])
    write_rows(folder / "truth.tsv", truth)
    write_rows(folder / "known.tsv", truth[::5] + guesses[::9])
    live = [term for term in ids if term[4] != "9"]
    write_rows(
        folder / "ia.tsv",
        [(term, rng.exponential() * (rng.random() >= weightless)) for term in live],
    )
