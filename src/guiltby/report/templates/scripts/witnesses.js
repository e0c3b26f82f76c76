// What is known of each protein, and who speaks for a term on its behalf.
class Knowledge {
  #ancestors = new Map();
  #held = new Map();
  #members = new Map();

  constructor({ proteins, terms }, details) {
    Object.assign(this, { proteins, terms }, details);
  }

  parentsOf(term) {
    return this.parents(term).map(([parent]) => parent);
  }

  // The term itself is among them.
  ancestors(term) {
    if (!this.#ancestors.has(term)) {
      const above = this.parentsOf(term).flatMap((parent) => [...this.ancestors(parent)]);
      this.#ancestors.set(term, new Set([term, ...above]));
    }
    return this.#ancestors.get(term);
  }

  // Each of a protein's terms once, with its codes and whether any of them was learnt from.
  stated(protein) {
    const found = new Map();
    for (const [column] of this.statements(protein)) {
      const term = Math.floor(column / this.codes.length), code = this.codes[column % this.codes.length];
      const before = found.get(term) ?? { codes: [], trained: false };
      found.set(term, { term, codes: [...before.codes, code.name], trained: before.trained || code.trained });
    }
    return [...found.values()].filter(({ term }) => !this.roots[term]);
  }

  held(protein) {
    if (!this.#held.has(protein)) {
      this.#held.set(protein, this.stated(protein).filter((each) => each.trained).map((each) => each.term));
    }
    return this.#held.get(protein);
  }

  heldBelow(protein, term) {
    return this.held(protein).filter((each) => this.ancestors(each).has(term));
  }

  // For each trail: the protein's partners or groups that know something of the term's aspect.
  witnesses(protein, term) {
    const aspect = this.terms.aspect[term];
    const heard = (other) => other !== protein && this.held(other).some((each) => this.terms.aspect[each] === aspect);
    const partner = ([other, weight]) => {
      const terms = this.heldBelow(other, term);
      return { protein: other, name: this.proteins.symbol[other], weight, terms, has: terms.length > 0 };
    };
    const group = (trail, [column]) => {
      const members = this.#membersOf(trail)[column].filter(heard);
      const holders = members.filter((other) => this.heldBelow(other, term).length);
      const has = holders.length > 0 && holders.length >= this.terms.prior[term] * members.length;
      return { name: trail.groups[column], members: members.length, holders, weight: holders.length / (members.length + 2), has };
    };
    return this.trails.map((trail) => {
      const ties = trail.ties(protein);
      const found = trail.groups
        ? ties.map((tie) => group(trail, tie)).filter((each) => each.members)
        : ties.filter(([other]) => heard(other)).map(partner);
      return { ...trail, found: found.sort((a, b) => b.weight - a.weight) };
    });
  }

  #membersOf(trail) {
    if (!this.#members.has(trail)) {
      const members = trail.groups.map(() => []);
      this.proteins.id.forEach((_, protein) => trail.ties(protein).forEach(([group]) => members[group].push(protein)));
      this.#members.set(trail, members);
    }
    return this.#members.get(trail);
  }
}
