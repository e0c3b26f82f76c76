function columns({ rows }, proteinColumn) {
  const place = (row) => [counted(rows.rank[row]), rows.listed[row] && tag("yours")];
  return [
    { title: "Rank", hint: "Among the proteins that are not on your list", width: 11, key: (row) => row, cell: place },
    { ...proteinColumn, width: 16 },
    { title: "Score", width: 9, falling: true, key: (row) => rows.score[row], cell: (row) => rows.score[row].toFixed(2) },
    { title: "Probability", width: 14, falling: true, key: (row) => rows.score[row], cell: (row) => meter(rows.probability[row]) },
    { title: "Main evidence", width: 50, cell: (row) => html("span", { class: "muted" }, rows.evidence[row]) },
  ];
}

const keeps = ({ rows }, { listed }, row) => !listed || rows.listed[row] === Number(listed);

function view({ proteins, rows }, knowledge, { protein, row }) {
  if (row === undefined) return html("p", {}, "No source says anything about this protein, so it has no score.");
  const reasons = reasonsFor(knowledge, row, protein, 0), similar = reasons.find((each) => each.kind === SIMILAR);
  const score = rows.score[row], named = (reason) => witnessList(knowledge, reason, (holders) => `${holders} of your genes`);

  function describe(reason) {
    if (!reason.found.length) return "";
    return [reason.groups ? "Shares " : `Linked to ${reason.found.length} of your genes: `, named(reason)];
  }

  return [
    html("p", { class: "lead" }, rows.listed[row] ? "It is on your list. When hidden, it ranks " : "It ranks ",
      html("b", {}, counted(rows.rank[row])), `, with a probability of ${chance(rows.probability[row])}.`),
    html("h2", {}, "Why this score?"),
    html("p", { class: "muted wide" }, "The sources' parts add up to the score. Only the strongest links are counted, and each gene has its link's weight beside it. A source can also add through shared partners."),
    waterfall(null, reasons, { label: "Score", value: score, shown: score.toFixed(2) }, describe),
    score > 0 && similar.found.length > 0 && html("p", { class: "wide" }, html("b", {}, "On all the evidence together, "), "it is most like ", named(similar)),
    html("div", { class: "halves" },
      neighbourhood(proteins, protein, reasons, "Its ties to your genes (circles), and the groups that it shares with them (squares). Thicker links are stronger within their source.")),
  ];
}

await startBrowser({ columns, keeps, view });
