const SEATS = 30, FEWEST_SEATS = 3, RING = 150, HUB = 38;

// Sources take turns in proportion to their shares. Each seats its strongest ties, agree or not.
function seated(reasons) {
  const turns = reasons.flatMap((reason) =>
    reason.found
      .slice(0, reason.share >= 0.02 || reason.kind === SIMILAR ? SEATS : FEWEST_SEATS)
      .map((witness, rank) => ({ reason, witness, claim: (Math.max(reason.share, 0) + 0.02) / (rank + 1) })));
  const seats = new Map();
  for (const { reason, witness } of turns.sort((a, b) => b.claim - a.claim)) {
    const key = reason.groups ? witness : witness.protein;
    if (!seats.has(key) && seats.size < SEATS) seats.set(key, { ...witness, first: reason, links: [] });
    seats.get(key)?.links.push({ reason, strength: witness.weight / (reason.found[0].weight || 1) });
  }
  return [...seats.values()].sort((a, b) => reasons.indexOf(a.first) - reasons.indexOf(b.first) || b.weight - a.weight);
}

function neighbourhood(proteins, protein, reasons, caption) {
  const seats = seated(reasons), name = proteins.symbol[protein];
  if (!seats.length) return null;

  const spokes = seats.map((seat, i) => {
    const angle = (360 * (i + 0.5)) / seats.length - 90, left = angle > 90;
    const lines = seat.links.map(({ reason, strength }, k) => {
      const bend = 13 * (k - (seat.links.length - 1) / 2);
      return svg("path", {
        d: `M${HUB} 0Q${RING * 0.68} ${bend} ${RING} 0`,
        style: `fill: none; stroke: ${reason.colour}; stroke-width: ${0.7 + 2 * strength}; opacity: ${seat.has ? 0.9 : 0.35}`,
      });
    });
    const look = { class: seat.has ? "node has" : "node" };
    const node = [
      svg("title", {}, `${seat.name} (${seat.links.map((link) => link.reason.source).join(", ")})`),
      seat.first.groups
        ? svg("rect", { ...look, x: RING - 6.5, y: -6.5, width: 13, height: 13 })
        : svg("circle", { ...look, cx: RING, r: 7 }),
      svg("text", { transform: `translate(${RING + 13}) rotate(${left ? 180 : 0})`, y: 4, "text-anchor": left ? "end" : "start" },
        shortened(seat.name, 12)),
    ];
    const opens = proteins.opens[seat.protein];
    return svg("g", { transform: `rotate(${angle})`, class: seat.has ? "" : "lacks" },
      lines, opens ? svg("a", { href: addressOf(proteins.id[seat.protein]) }, node) : svg("g", {}, node));
  });

  const drawn = reasons.filter((reason) => seats.some((seat) => seat.links.some((link) => link.reason === reason)));
  return figure("Neighbourhood", [
    html("div", { class: "legend" }, drawn.map(({ source, colour }) => html("span", {}, html("i", { style: `color: ${colour}` }), source))),
    svg("svg", { class: "neighbourhood", viewBox: "-270 -245 540 490", role: "group", "aria-label": `The neighbourhood of ${name}` },
      spokes, svg("circle", { class: "centre", r: HUB }), svg("text", { y: 5, "text-anchor": "middle" }, shortened(name, 9))),
  ], caption);
}
