// The scoreboard's rows: ranking, filtering and sorting.

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} folded The name, normalized for search.
 * @property {number} order Its position when sorted by name.
 * @property {Map<number, Entry[]>} cells Submissions by problem, the best first.
 * @property {number} total
 * @property {number} rank
 */

/**
 * @typedef {object} Query
 * @property {string} name
 * @property {string} problem
 * @property {string} verdict
 * @property {string} sort "name", "total", "time", "memory", or "of:" and a problem.
 * @property {boolean} reverse
 * @property {number} page
 */

/**
 * Decomposes, so that both Unicode forms match, and so does a partly typed Hangul syllable.
 * @type {(text: string) => string}
 */
const fold = (text) => text.normalize("NFKD").toLowerCase();

const collator = new Intl.Collator(undefined, { numeric: true });

/** @returns {Row[]} Everyone, by rank and then by name. */
function standings() {
  /** @type {Row[]} */
  const rows = index.people.map((name) => ({ name, folded: fold(name), order: 0, cells: new Map(), total: 0, rank: 0 }));
  for (const entry of index.entries) {
    const { cells } = rows[entry.person];
    if (!cells.has(entry.problem)) cells.set(entry.problem, []);
    cells.get(entry.problem).push(entry);
  }
  rows.sort((a, b) => collator.compare(a.name, b.name));
  rows.forEach((row, i) => {
    row.order = i;
    for (const cell of row.cells.values()) {
      cell.sort((a, b) => b.score - a.score || Number(b.verdict === "AC") - Number(a.verdict === "AC"));
      row.total += cell[0].score;
    }
    row.total = Math.round(row.total * 1e6) / 1e6; // or floating-point error could break a tie
  });
  rows.sort((a, b) => b.total - a.total);
  rows.forEach((row, i) => (row.rank = i > 0 && rows[i - 1].total === row.total ? rows[i - 1].rank : i + 1));
  return rows;
}

/** @type {(entry: Entry, verdict: string) => boolean} */
const hasVerdict = (entry, verdict) =>
  !verdict || entry.verdict === verdict || (verdict === "JE" && entry.fault) || (verdict === "failed" && entry.verdict !== "AC");

/**
 * The submission whose figures stand for a cell: the best that has the verdict, or else the best.
 * @type {(row: Row, problem: number, verdict: string) => Entry | undefined}
 */
const shownEntry = (row, problem, verdict) => row.cells.get(problem)?.find((e) => hasVerdict(e, verdict)) ?? row.cells.get(problem)?.[0];

/**
 * Filters and sorts. Rows with no value to sort by come last in either direction.
 * @param {Row[]} rows
 * @param {Query} query
 * @param {number[]} columns The problems that are shown.
 */
function selectRows(rows, query, columns) {
  const name = fold(query.name.trim());
  const sortProblem = query.sort.startsWith("of:") ? index.problems.indexOf(query.sort.slice(3)) : -1;
  /** @type {(row: Row) => number} */
  const key = (row) => {
    if (sortProblem >= 0) return -shownEntry(row, sortProblem, query.verdict)?.score;
    if (query.sort === "name") return row.order;
    if (query.sort === "time") return timeTaken(shownEntry(row, columns[0], query.verdict));
    if (query.sort === "memory") return shownEntry(row, columns[0], query.verdict).memory || NaN;
    return row.rank;
  };
  return rows
    .filter((row) => row.folded.includes(name) && columns.some((p) => row.cells.get(p)?.some((e) => hasVerdict(e, query.verdict))))
    .map((row) => ({ row, key: key(row) * (query.reverse ? -1 : 1) }))
    .sort((a, b) => Number(isNaN(a.key)) - Number(isNaN(b.key)) || a.key - b.key || 0)
    .map(({ row }) => row);
}
