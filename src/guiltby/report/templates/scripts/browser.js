const addressOf = (protein, term) => `#${new URLSearchParams(term ? { protein, term } : { protein })}`;

function proteinLink(proteins, protein, address = addressOf(proteins.id[protein])) {
  return proteins.opens[protein] ? html("a", { href: address }, proteins.symbol[protein]) : proteins.symbol[protein];
}

// A row matches if each word is in some name of its protein, in its term or in its evidence.
// A protein's whole name also gives a link to it, since it may have no row.
function searching({ proteins, terms, rows }, query) {
  const whole = query.trim().toLowerCase(), others = document.getElementById("others");
  others.hidden = true;
  if (!whole) return () => true;
  proteins.names ??= proteins.id.map((id, i) => `\t${[id, proteins.symbol[i], ...proteins.aliases[i]].join("\t")}\t`.toLowerCase());
  terms.names ??= terms.id.map((id, i) => `${id}\t${terms.name[i]}`.toLowerCase());
  rows.texts ??= rows.evidence.map((text) => text.toLowerCase());
  const named = range(proteins.id.length).filter((i) => proteins.opens[i] && proteins.names[i].includes(`\t${whole}\t`));
  others.replaceChildren("By that name:", ...named.map((protein) => proteinLink(proteins, protein)));
  others.hidden = !named.length;
  const words = whole.split(/\s+/).map((word) => {
    const [inProtein, inTerm] = [proteins, terms].map(({ names }) => names.map((name) => name.includes(word)));
    return (row) => inProtein[rows.protein[row]] || inTerm[rows.term[row]] || rows.texts[row].includes(word);
  });
  return (row) => words.every((matches) => matches(row));
}

// `columns`, `keeps` and `view` are each given the table's data. The address names the open protein.
async function startBrowser({ columns, keeps, view }) {
  const data = await unpack("table-data"), { proteins, terms, rows } = data;
  const address = (row) => addressOf(proteins.id[rows.protein[row]], terms.id[rows.term[row]]);
  const proteinColumn = {
    title: "Protein",
    width: 13,
    key: (row) => proteins.symbol[rows.protein[row]],
    cell(row) {
      const protein = rows.protein[row], id = proteins.id[protein];
      return [html("b", {}, proteinLink(proteins, protein, address(row))), id !== proteins.symbol[protein] && html("small", {}, id)];
    },
  };
  startTable({
    size: rows.protein.length,
    columns: columns(data, proteinColumn),
    address,
    matching(filters) {
      const matches = searching(data, filters.words);
      return (row) => keeps(data, filters, row) && matches(row);
    },
  });

  const article = document.getElementById("protein");
  let knowledge, scrolled = 0, open = -1;

  async function follow() {
    if (location.hash.includes("=")) await (knowledge ??= unpack("details-data").then((details) => new Knowledge(data, details)));
    const asked = new URLSearchParams(location.hash.slice(1)), before = open;
    const protein = (open = proteins.id.findIndex((id, i) => proteins.opens[i] && id === asked.get("protein")));
    if (protein < 0) {
      article.hidden = true;
      if (before >= 0) scrollTo(0, scrolled);
      return;
    }
    const own = range(rows.protein.length).filter((row) => rows.protein[row] === protein);
    const row = own.find((each) => terms.id[rows.term[each]] === asked.get("term")) ?? own[0];
    const [id, symbol] = [proteins.id[protein], proteins.symbol[protein]];
    const aliases = proteins.aliases[protein].filter((name) => name !== symbol);
    if (before < 0) scrolled = scrollY;
    article.replaceChildren(html("div", {},
      html("a", { href: "#table", class: "screen-only" }, "← Back to the table"),
      html("h1", {}, symbol, id !== symbol && html("small", {}, id)),
      aliases.length > 0 && html("p", { class: "muted wide" }, `Also ${shortened(aliases.join(", "), 200)}`),
      view(data, await knowledge, { protein, own, row, address })));
    article.hidden = false;
    article.focus({ preventScroll: true });
    if (protein !== before) scrollTo(0, 0);
    const chosen = article.querySelector(".own .chosen");
    chosen?.closest(".own").scrollTo(0, chosen.offsetTop - 3 * chosen.offsetHeight);
  }

  history.scrollRestoration = "manual";
  addEventListener("hashchange", follow);
  await follow();
}
