// A protein's known and predicted terms in one aspect, as a tree: each under one of its parents.
// The path to the chosen term is whole; elsewhere, steps that neither branch nor matter are skipped.
function hierarchy(knowledge, protein, predicted, chosen) {
  const { proteins, terms } = knowledge, here = (term) => terms.aspect[term] === terms.aspect[chosen];
  const held = knowledge.held(protein).filter(here), probability = new Map(knowledge.implied(protein));
  const known = new Set(held.flatMap((term) => [...knowledge.ancestors(term)]));
  const ends = [chosen, ...predicted.filter(here), ...held], children = new Map([[null, []]]);

  function place(term) {
    if (children.has(term)) return;
    const depth = (each) => knowledge.ancestors(each).size;
    const [parent = null] = knowledge.parentsOf(term).sort((a, b) => known.has(b) - known.has(a) || depth(b) - depth(a));
    place(parent);
    children.get(parent).push(term);
    children.set(term, []);
  }
  place(chosen);
  const path = new Set(children.keys());
  ends.forEach(place);

  function branch(term) {
    const below = children.get(term), called = predicted.includes(term), root = knowledge.roots[term];
    if (below.length === 1 && !path.has(term) && !ends.includes(term)) return branch(below[0]);
    const status = called ? "predicted" : known.has(term) || root ? "known" : "implied";
    return html("li", {},
      html("div", { class: term === chosen ? "term chosen" : "term", title: terms.id[term] },
        html("span", { class: `dot ${status}` }),
        html(called ? "a" : "span", called ? { href: addressOf(proteins.id[protein], terms.id[term]) } : {}, terms.name[term]),
        html("small", {}, probability.has(term) ? chance(probability.get(term)) : !root && known.has(term) && "known")),
      below.length > 0 && html("ul", {}, below.map(branch)));
  }

  const key = ["predicted", "implied", "known"].map((status) => html("span", {}, html("span", { class: `dot ${status}` }), status));
  return figure("Its terms in the hierarchy",
    [html("div", { class: "legend" }, key), html("ul", { class: "tree" }, children.get(null).map(branch))],
    "Each term stands under one of its parents. Away from the chosen term, plain steps are left out.");
}
