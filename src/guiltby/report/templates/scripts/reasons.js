const SIMILAR = "similar proteins", MOST_NAMED = 6;

// One entry for each source, the largest share first. Sources with a trail have a colour.
function reasonsFor(knowledge, row, protein, term) {
  const reasons = new Map(knowledge.shares.map(([source, shares]) => [source, { source, share: shares[row], found: [] }]));
  knowledge.witnesses(protein, term).forEach((trail, number) => {
    const colour = trail.kind === SIMILAR ? "#8b96a3" : `var(--colour-${number % 8})`;
    reasons.set(trail.source, { share: 0, ...reasons.get(trail.source), ...trail, colour });
  });
  return [...reasons.values()].sort((a, b) => b.share - a.share);
}

function witnessList(knowledge, { groups, found }, counts) {
  const backers = found.filter((each) => each.has), { proteins, terms } = knowledge;
  const named = backers.slice(0, MOST_NAMED).map((each) => {
    const hint = groups
      ? each.holders.slice(0, 20).map((other) => proteins.symbol[other])
      : each.terms.map((term) => terms.name[term]);
    return html("span", { class: "witness", title: hint.join("; ") },
      groups ? each.name : proteinLink(proteins, each.protein),
      html("small", {}, groups ? counts(each.holders.length, each.members) : each.weight ? each.weight.toFixed(2) : "<0.01"));
  });
  const more = backers.length - named.length;
  return [named, more > 0 && html("span", { class: "muted" }, `and ${more} more`)];
}

// Steps from `start` to `end`, one a source, on a scale that runs at least from 0 to 1.
function waterfall(start, reasons, end, describe) {
  const shown = reasons.filter((each) => Math.abs(each.share) >= 0.005 || (each.kind !== SIMILAR && each.found.some((one) => one.has)));
  const rest = end.value - shown.reduce((sum, each) => sum + each.share, start?.value ?? 0);
  const steps = [
    ...(start ? [{ source: start.label, share: start.value, colour: "#b9c2cc", text: start.text }] : []),
    ...shown.map((each) => ({ ...each, signed: true, text: describe(each) || html("span", { class: "muted" }, MEANINGS.get(each.source)) })),
    ...(Math.abs(rest) >= 0.005 ? [{ source: "the other sources", share: rest, signed: true }] : []),
  ];
  const levels = [0];
  for (const step of steps) levels.push(levels.at(-1) + step.share);
  const low = Math.min(...levels), span = Math.max(1, ...levels) - low;

  function line(label, value, [from, to], colour, text, attributes = {}) {
    const place = `left: ${(100 * (Math.min(from, to) - low)) / span}%; width: ${(100 * Math.abs(to - from)) / span}%`;
    const paint = to < from ? `outline: 1px solid ${colour}` : `background: ${colour}`;
    return html("tr", attributes,
      html("th", { scope: "row" }, label),
      html("td", { class: "number" }, value),
      html("td", {}, html("span", { class: "step" }, html("span", { style: `${place}; ${paint}` }))),
      html("td", {}, text));
  }

  const lines = steps.map((step, i) => {
    const sign = step.share <= -0.005 ? "−" : step.signed ? "+" : "";
    return line(step.source, sign + Math.abs(step.share).toFixed(2), levels.slice(i), step.colour ?? "#8b96a3", step.text);
  });
  const total = line(end.label, end.shown, [0, end.value], "var(--ink)", "", { class: "total" });
  return html("div", { class: "scroll" }, html("table", { class: "reasons" }, html("tbody", {}, lines, total)));
}
