/** Rows beyond this wait until the reader gets there, so that a huge run still opens at once. */
const ROWS_AT_ONCE = 200;
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * A panel with a table that sorts by any column. The order outlasts a change of search.
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 * @param {(row: Row) => string} searchText
 * @returns {Panel}
 */
function tablePanel(rows, columns, searchText) {
  let [sorted, sortedBy, direction] = [rows, -1, 1];

  /** @param {number} index */
  function sortBy(index) {
    [direction, sortedBy] = [index === sortedBy ? -direction : 1, index];
    const keyed = rows.map((row) => ({ row, key: columns[index].key(row) }));
    keyed.sort(({ key: a }, { key: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      const isNumeric = typeof a === "number" && typeof b === "number";
      return direction * (isNumeric ? a - b : collator.compare(String(a), String(b)));
    });
    sorted = keyed.map(({ row }) => row);
  }

  /** @param {Row} row */
  function tableRow(row) {
    const cells = columns.map((column, index) => {
      return element((index ? "td" : "th") + (column.className ?? ""), column.cell(row));
    });
    return element("tr", cells);
  }

  return (matches) => {
    const body = element("tbody");
    const more = button(".control", () => extend());
    const footer = element("p.empty", more);
    /** @type {Row[]} */
    let found = [];

    function extend() {
      const start = body.childElementCount;
      body.append(...found.slice(start, start + ROWS_AT_ONCE).map(tableRow));
      more.textContent = `Show more (${found.length - body.childElementCount} left)`;
      footer.hidden = body.childElementCount === found.length;
    }

    function refill() {
      headings.forEach((heading) => heading.removeAttribute("aria-sort"));
      headings[sortedBy]?.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      found = sorted.filter((row) => matches(searchText(row)));
      body.replaceChildren();
      extend();
    }

    const headings = columns.map((column, index) => {
      const sort = () => {
        sortBy(index);
        refill();
      };
      return element("th" + (column.className ?? ""), button("", sort, column.heading));
    });
    refill();
    new IntersectionObserver(
      (seen) => seen.some((entry) => entry.isIntersecting) && extend(),
    ).observe(footer);
    if (!found.length)
      return element("p.card.empty", rows.length ? "Nothing matches." : "Nothing here.");
    const table = element("table", element("thead", element("tr", headings)), body);
    return element("div.card.sheet", table, footer);
  };
}
