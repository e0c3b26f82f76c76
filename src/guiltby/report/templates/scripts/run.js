const KINDS = { homology: "homologue", coexpression: "co-expressed gene", [SIMILAR]: "similar protein" };

function columns({ terms, rows }, proteinColumn) {
  const prior = (row) => terms.prior[rows.term[row]];
  return [
    proteinColumn,
    {
      title: "Predicted term",
      width: 31,
      key: (row) => terms.name[rows.term[row]],
      cell: (row) => [terms.name[rows.term[row]], html("small", {}, aboutTerm(terms, rows.term[row]))],
    },
    { title: "Probability", width: 12, falling: true, key: (row) => rows.probability[row], cell: (row) => meter(rows.probability[row]) },
    { title: "Usual share", hint: "The prior: the share of annotated proteins with the term", width: 7, key: prior, cell: (row) => percent(prior(row)) },
    { title: "Known before", width: 9, key: (row) => rows.knowledge[row], cell: (row) => KNOWLEDGE[rows.knowledge[row]] },
    { title: "Main evidence", width: 28, cell: (row) => html("span", { class: "muted" }, rows.evidence[row]) },
  ];
}

function aboutTerm(terms, term) {
  const aspect = terms.aspect[term] === "all" ? "" : ASPECTS[terms.aspect[term]]?.name;
  return [terms.id[term] !== terms.name[term] && terms.id[term], aspect].filter(Boolean).join(" · ");
}

function keeps({ terms, rows }, { aspect, knowledge, strong }, row) {
  return (!aspect || terms.aspect[rows.term[row]] === aspect)
    && (!knowledge || KNOWLEDGE[rows.knowledge[row]] === knowledge)
    && (!strong || rows.strong[row]);
}

function view(data, knowledge, { protein, own, row, address }) {
  const { terms, rows } = data, muted = (text) => html("span", { class: "muted" }, text);
  const list = (title, lines, none) =>
    html("section", {}, html("h3", {}, `${title} (${lines.length})`),
      lines.length ? html("div", { class: "own" }, html("table", {}, html("tbody", {}, lines))) : html("p", { class: "muted" }, none));
  const aspect = (term) => muted(terms.aspect[term] === "all" ? "" : ASPECTS[terms.aspect[term]]?.name);

  const predicted = own.map((each) => {
    const term = rows.term[each], name = html("a", { href: address(each) }, terms.name[term]);
    return openingRow(address(each), [[name, rows.strong[each] && tag("strong")], aspect(term), meter(rows.probability[each])], each === row);
  });
  const stated = knowledge.stated(protein).sort((a, b) => b.trained - a.trained || terms.aspect[b.term].localeCompare(terms.aspect[a.term])).map(({ term, codes, trained }) => {
    const cells = [trained ? terms.name[term] : muted(`${terms.name[term]} (unreviewed)`), aspect(term), muted(codes.filter((code) => code !== "plain").slice(0, 3).join(" "))];
    return html("tr", { title: terms.id[term] }, cells.map((cell) => html("td", {}, cell)));
  });
  return [
    html("div", { class: "halves" },
      list("Predicted", predicted, "It has no evidence, or no new term reached the cut-off. The command guiltby explain says which."),
      list("Annotated before", stated, "Nothing.")),
    own.length > 0 && why(data, knowledge, row, own.map((each) => rows.term[each])),
  ];
}

function why({ proteins, terms, rows }, knowledge, row, predicted) {
  const protein = rows.protein[row], term = rows.term[row], probability = rows.probability[row];
  const reasons = reasonsFor(knowledge, row, protein, term), similar = reasons.find((each) => each.kind === SIMILAR);

  function describe(reason) {
    const { found, groups, kind, source } = reason, backers = found.filter((each) => each.has).length;
    if (source === UNREVIEWED) {
      const saying = knowledge.stated(protein).filter((each) => !each.trained && knowledge.ancestors(each.term).has(term));
      return saying.length ? `They already say ${saying.slice(0, 3).map((each) => terms.name[each.term]).join("; ")}` : "";
    }
    if (!found.length) return "";
    const lead = groups
      ? backers ? "Annotated members with the term: " : "The term is rare among the annotated members of its groups"
      : `${backers} of ${several(found.length, `annotated ${KINDS[kind] ?? "partner"}`)} ${backers === 1 ? "has" : "have"} it${backers ? ": " : ""}`;
    return [lead, witnessList(knowledge, reason, (holders, members) => `${holders} of ${members}`)];
  }

  const start = { label: "Without evidence", value: rows.baseline[row], text: `${percent(terms.prior[term])} of annotated proteins have the term` };
  const votes = ASPECTS[terms.aspect[term]].shares === "votes";
  return [
    html("h2", {}, `Why ${terms.name[term]}?`),
    html("p", { class: "muted wide" }, aboutTerm(terms, term), aboutTerm(terms, term) && ". ",
      votes ? "This method cannot take its score apart, so the shares follow the sources' votes." : "The shares come from the model itself.",
      " Only the strongest links are counted, and each partner has its link's weight beside it. A source can also add through shared partners."),
    waterfall(start, reasons, { label: "Probability", value: probability, shown: chance(probability) }, describe),
    similar?.found.length > 0 && html("p", { class: "wide" }, html("b", {}, "On all the evidence together, "), describe(similar)),
    html("div", { class: "halves" },
      neighbourhood(proteins, protein, reasons,
        "Its closest annotated partners (circles) and its groups, such as domains (squares). Filled ones have the term. Thicker links are stronger within their source."),
      HIERARCHY && hierarchy(knowledge, protein, predicted, term)),
  ];
}

await startBrowser({ columns, keeps, view });
