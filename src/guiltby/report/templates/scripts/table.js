const PAGE_ROWS = 20;

// Each column has a `title`, a `width`, a row's `cell`, and the `key` to sort by, unless it cannot.
// `matching` takes the filters' values and gives a test of a row.
function startTable({ size, columns, matching, address }) {
  const table = document.getElementById("rows"), filters = document.getElementById("filters");
  const previous = document.getElementById("previous"), next = document.getElementById("next");
  const collator = new Intl.Collator("en", { numeric: true });
  let sorted = range(size), found = sorted, first = 0;

  const headings = columns.map((column) =>
    html("th", { style: `width: ${column.width}%`, title: column.hint ?? "" },
      column.key ? html("button", { click: (event) => sort(column, event.target.parentNode) }, column.title) : column.title));
  table.append(html("thead", {}, html("tr", {}, headings)), html("tbody"));

  // A third click restores the first order.
  function sort(column, heading) {
    const turns = column.falling ? ["descending", "ascending"] : ["ascending", "descending"];
    const direction = turns[turns.indexOf(heading.getAttribute("aria-sort")) + 1];
    for (const each of headings) each.removeAttribute("aria-sort");
    sorted = range(size);
    if (direction) {
      heading.setAttribute("aria-sort", direction);
      let keys = sorted.map(column.key);
      if (typeof keys[0] === "string") {
        const ranks = new Map([...new Set(keys)].sort(collator.compare).map((key, rank) => [key, rank]));
        keys = keys.map((key) => ranks.get(key));
      }
      const sign = direction === "ascending" ? 1 : -1;
      sorted.sort((a, b) => sign * (keys[a] - keys[b]));
    }
    filter();
  }

  function filter() {
    found = sorted.filter(matching(Object.fromEntries(new FormData(filters))));
    show(0);
  }

  function show(start) {
    const rows = found.slice((first = start), start + PAGE_ROWS);
    table.tBodies[0].replaceChildren(...rows.map((row) => openingRow(address(row), columns.map((column) => column.cell(row)))));
    const span = `Rows ${counted(first + 1)} to ${counted(first + rows.length)} of ${counted(found.length)}`;
    const query = filters.elements.words.value.trim();
    document.getElementById("count").textContent = (rows.length ? span : "No rows") + (query && ` for “${query}”`);
    previous.disabled = first === 0;
    next.disabled = first + PAGE_ROWS >= found.length;
  }

  filters.addEventListener("input", filter);
  filters.addEventListener("submit", (event) => event.preventDefault());
  previous.addEventListener("click", () => show(first - PAGE_ROWS));
  next.addEventListener("click", () => show(first + PAGE_ROWS));
  filter();
}

function openingRow(address, cells, chosen = false) {
  function click(event) {
    if (!event.target.closest("a") && getSelection().isCollapsed) location.hash = address;
  }
  return html("tr", { class: chosen ? "opens chosen" : "opens", click }, cells.map((cell) => html("td", {}, cell)));
}
