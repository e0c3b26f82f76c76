"""`elastic-net` on the Arabidopsis terms, beside R's glmnet, which must choose the same domains."""

import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.io import mmread, mmwrite

from benchmarks import tasks
from benchmarks.timing import Cost, Row, time_call, time_command
from guiltby.core.arrays import binary, row_counts
from guiltby.methods.bmrf.elastic_net import ElasticNet, domains_of

GLMNET = """
suppressMessages(library(glmnet))
x <- as(readMM("domains.mtx"), "CsparseMatrix") * 1
y <- as(readMM("labels.mtx"), "CsparseMatrix")
largest <- function(term) {
  fit <- suppressWarnings(glmnet(
    x, y[, term], family = "binomial", alpha = 0.5, dfmax = 10, lambda.min.ratio = 0.01))
  sizes <- fit$df[cumsum(fit$df > 10) == 0]
  fit$beta[, max(which(sizes == max(sizes))), drop = FALSE]
}
time <- system.time(weights <- lapply(seq_len(ncol(y)), largest))
invisible(writeMM(t(do.call(cbind, weights)), "weights.mtx"))
cat(time[["elapsed"]], time[["user.self"]] + time[["sys.self"]])
"""


def measure() -> list[Row]:
    split = tasks.arabidopsis()
    study, method = split.study, ElasticNet(smallest=1)
    method.fit(replace(study, wanted=study.labels.terms[:1]))

    def ours():
        model = method.fit(study)
        model.score(split.proteins())
        return model

    model, cost = time_call(ours)
    row = Row(f"`elastic-net`, Arabidopsis, {len(study.labels.terms):,} terms", cost, target="2x")
    if not shutil.which("Rscript"):
        return [replace(row, note="Rscript is not installed")]
    members = domains_of(study.evidence)[study.labels.known]
    usable = members.sum(axis=0) >= method.smallest_domain
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        mmwrite(folder / "domains.mtx", members[:, usable])
        mmwrite(folder / "labels.mtx", study.labels.matrix[study.labels.known])
        (folder / "fit.R").write_text(GLMNET)
        seconds, _ = time_command(["Rscript", "fit.R"], cwd=folder)
        theirs = mmread(folder / "weights.mtx", spmatrix=False).tocsr()
    same = np.mean(row_counts(binary(theirs) != binary(model.weights[:, usable])) == 0)
    note = f"the same domains for {same:.1%} of the terms; R's time is its loop alone"
    return [replace(row, peer="R glmnet", peer_cost=Cost(*map(float, seconds.split())), note=note)]
