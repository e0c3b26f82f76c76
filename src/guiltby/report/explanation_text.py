"""An explanation as lines for a terminal."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, get_args

from guiltby.core.annotations import PLAIN
from guiltby.core.evidence import GroupKind
from guiltby.core.ontology import ASPECT_NAMES
from guiltby.core.run import LOWEST_KEPT
from guiltby.core.trails import SIMILAR
from guiltby.report.witnesses import OWN, Group, Partner, Reason, Statement

if TYPE_CHECKING:
    from guiltby.report.explanation import Call, Explanation, Verdict

MOST_LISTED, MOST_NAMED = 5, 3
SMALL_SHARE = 0.02
"""In an overview, sources with less are summed on one line."""
_WITNESSES = {
    **dict.fromkeys(get_args(GroupKind), "groups"),
    **{"domains": "domains", "homology": "annotated homologues", OWN: "terms", SIMILAR: "proteins"},
}
_STATED = {"known": "Annotated with", "denied": "Annotated as NOT"}


def as_text(explanation: "Explanation") -> str:
    lines = [_named(explanation.symbol, explanation.protein)]
    if explanation.asked:
        return "\n".join([*lines, *_in_full(explanation.terms[0])])
    for aspect, title in ASPECT_NAMES.items():
        if known := [each.name for each in explanation.known if each.aspect == aspect]:
            lines.append(f"Known in {title}: {_first(known, MOST_LISTED, '; ')}")
    lines += explanation.notes
    for verdict in explanation.terms:
        lines += ["", *_in_brief(verdict)]
    if explanation.terms:
        lines += ["", "Add a term's id or name to see the weights and annotations behind it."]
    return "\n".join(lines)


def _in_brief(verdict: "Verdict") -> Iterator[str]:
    yield f"{_title(verdict)}: {_figures(verdict)}"
    yield f"  {verdict.baseline:6.3f}  baseline"
    shared = [reason for reason in verdict.reasons if reason.share]
    for reason in (each for each in shared if abs(each.share or 0) >= SMALL_SHARE):
        names = [each.symbol for each in reason.partners] or [each.name for each in reason.groups]
        witnesses = _first(names, MOST_NAMED, "; " if reason.kind == OWN else ", ")
        yield f"  {reason.share:+6.3f}  {reason.source}{': ' * bool(names)}{witnesses}"
    if small := [each.share for each in shared if each.share and abs(each.share) < SMALL_SHARE]:
        yield f"  {sum(small):+6.3f}  {len(small)} weak source{'s' * (len(small) > 1)}"


def _in_full(verdict: "Verdict") -> Iterator[str]:
    yield from (_title(verdict), "", verdict.summary)
    if verdict.cutoff is not None:
        yield f"{_figures(verdict).capitalize()}."
    label = _STATED.get(verdict.status, "An unreviewed annotation says so")
    yield from (f"{label}: {_statement(each)}" for each in verdict.statements)
    yield from (f"Implied by: {_call(each)}" for each in verdict.implied_by)
    if verdict.nearest:
        yield f"Nearest call: {_call(verdict.nearest)}"
    if verdict.reasons:
        yield ""
    if verdict.baseline is not None:
        yield f"{verdict.baseline:6.3f}  baseline, without any evidence"
    for reason in verdict.reasons:
        share = "" if reason.share is None else f"{reason.share:+.3f}"
        yield f"{share:{8 if verdict.baseline is not None else 0}}{reason.source}{_count(reason)}"
        details = [*map(_partner, reason.partners), *map(_group, reason.groups)]
        if len(details) > MOST_LISTED:
            details[MOST_LISTED:] = [f"and {len(details) - MOST_LISTED} more"]
        yield from (" " * (10 if verdict.baseline is not None else 2) + each for each in details)
    if verdict.shares_from == "votes":
        yield from (
            "",
            "This method cannot take its score apart: shares follow the sources' votes.",
        )


def _title(verdict: "Verdict") -> str:
    aspect = "" if verdict.aspect == "all" else f", {ASPECT_NAMES[verdict.aspect]}"
    return _named(verdict.name, verdict.term) + aspect


def _figures(verdict: "Verdict") -> str:
    probability = f"{verdict.probability:.3f}" if verdict.probability else f"below {LOWEST_KEPT}"
    return f"probability {probability}, cut-off {verdict.cutoff:.2f}, prior {verdict.prior:g}"


def _count(reason: Reason) -> str:
    if not reason.heard:
        return ""
    who = _WITNESSES.get(reason.kind or "", "annotated partners")
    return f": supported by {len(reason.partners or reason.groups)} of {reason.heard} {who}"


def _partner(partner: Partner) -> str:
    stated = _first([_statement(each) for each in partner.annotations], 2, "; ")
    return f"{_named(partner.symbol, partner.protein)}, weight {partner.weight:.2f}: {stated}"


def _group(group: Group) -> str:
    examples = ", ".join(group.examples) + ", ..." * (group.supporting > len(group.examples))
    count = f"{group.supporting:,} of {group.annotated:,} others with it have the term"
    return f"{_named(group.name, group.group)}: {count} ({examples})"


def _statement(statement: Statement) -> str:
    codes = ", ".join(code for code in statement.codes if code != PLAIN)
    return _named(statement.name, statement.term) + f" [{codes}]" * bool(codes)


def _call(call: "Call") -> str:
    return f"{_named(call.name, call.term)}, at {call.probability:.3f}"


def _named(name: str, identifier: str) -> str:
    return name if name == identifier else f"{name} ({identifier})"


def _first(names: Sequence[str], count: int, separator: str) -> str:
    more = [f"and {len(names) - count} more"] * (len(names) > count)
    return separator.join([*names[:count], *more])
