// The scoreboard: a row for each author and a column for each problem.

/**
 * Finds what a link names. A link that was typed may differ in letter case or Unicode form.
 * @param {string[]} names
 * @param {string | null} linked
 * @returns {number} An index into names, or -1.
 */
function findLinked(names, linked) {
  if (linked === null || names.includes(linked)) return names.indexOf(linked);
  return names.map(fold).indexOf(fold(linked));
}

const verdictFilters = ["failed", ...[...verdicts.keys()].filter((v) => index.entries.some((e) => hasVerdict(e, v)))];

/** @type {(params: URLSearchParams) => Query} */
const readQuery = (params) => ({
  name: params.get("name") ?? "",
  problem: index.problems[findLinked(index.problems, params.get("problem"))] ?? "",
  verdict: verdictFilters[findLinked(verdictFilters, params.get("verdict"))] ?? "",
  sort: params.get("sort") ?? "total",
  reverse: params.has("reverse"),
  page: Number.parseInt(params.get("page"), 10) || 0,
});

/** @param {Query} query */
function queryURL(query) {
  const set = Object.entries(query).filter(([key, value]) => value && !(key === "sort" && value === "total"));
  return `#${new URLSearchParams(set.map(([key, value]) => [key, String(value)]))}`;
}

/** @type {(entry: Entry, verdict: string) => HTMLElement} */
const resultLink = (entry, verdict) =>
  el(hasVerdict(entry, verdict) ? "a.result" : "a.result.faded", { href: submissionURL(entry), title: entry.path },
    badge(entry.verdict), entry.fault && entry.verdict !== "JE" && badge("JE"), " ", el("span", {}, number(entry.score)), entryTags(entry));

function summaryTiles() {
  const { entries, people, problems } = index;
  const accepted = entries.filter((e) => e.verdict === "AC").length;
  return el("div.tiles", {},
    tile("People", number(people.length), ""),
    tile("Problems", number(problems.length), ""),
    tile("Submissions", number(entries.length), index.skipped.length ? `and ${number(index.skipped.length)} skipped` : ""),
    tile("Accepted", number(accepted), `of ${number(entries.length)}`));
}

function judgeErrorAlert() {
  const failed = index.entries.filter((e) => e.fault).length;
  return failed > 0 && el("p.alert", {},
    el("b", {}, `The judge failed on ${count(failed, "submission")}. `), "Scores marked JE are not final. ",
    el("a", { href: "#verdict=JE" }, "Show them"));
}

function skippedFiles() {
  const list = el("dl.skipped");
  const controls = pager(index.skipped, 50, (shown) =>
    list.replaceChildren(...shown.map((s) => el("div", {}, el("dt", {}, s.path), el("dd.dim", {}, s.reason)))));
  return index.skipped.length > 0 && el("section.card", { id: "skipped" }, el("h2", {}, "Skipped files"), list, controls);
}

/**
 * @param {Row[]} rows
 * @param {Query} query The view updates it, and the URL, as the user filters and sorts.
 */
function scoreboardView(rows, query) {
  const problems = index.problems.map((_, p) => p).sort((a, b) => collator.compare(index.problems[a], index.problems[b]));
  const head = el("tr");
  const body = el("tbody");
  const table = el("table.board", {}, el("thead", {}, head), body);
  const box = scrollBox(table);
  const found = el("span.dim", { role: "status", id: "found" });
  const controls = el("div");

  /** @param {Partial<Query>} change */
  function update(change) {
    Object.assign(query, { page: 0 }, change);
    draw();
    box.scrollTop = 0;
  }

  /** @type {(selector: string, label: string, sort: string, descending: boolean) => HTMLElement} */
  function heading(selector, label, sort, descending) {
    const active = query.sort === sort;
    const click = () => {
      update({ sort, reverse: active && !query.reverse });
      /** @type {HTMLElement} */ (head.querySelector("[aria-sort] button")).focus({ preventScroll: true });
      body.firstElementChild?.scrollIntoView({ block: "nearest" });
    };
    const order = active && { "aria-sort": descending === query.reverse ? "ascending" : "descending" };
    return el(selector, { scope: "col", ...order }, el("button", { click, "data-sort": sort }, label));
  }

  function draw() {
    const columns = problems.filter((p) => !query.problem || index.problems[p] === query.problem);
    const showUsage = columns.length === 1;
    table.classList.toggle("one-problem", showUsage);
    const sorts = ["name", "total", ...columns.map((p) => `of:${index.problems[p]}`), ...(showUsage ? ["time", "memory"] : [])];
    const sort = sorts[findLinked(sorts, query.sort)];
    Object.assign(query, sort ? { sort } : { sort: "total", reverse: false });
    head.replaceChildren(
      el("th.rank", { scope: "col" }, "Rank"),
      heading("th.name", "Name", "name", false),
      heading("th.number", "Total", "total", true),
      ...columns.map((p) => heading("th", index.problems[p], `of:${index.problems[p]}`, true)),
      ...(showUsage ? [heading("th.number", "Time", "time", false), heading("th.number", "Memory", "memory", false)] : []));
    /** @param {Row} row */
    const drawRow = (row) => {
      const shown = shownEntry(row, columns[0], query.verdict);
      return el("tr", {},
        el("td.rank", {}, number(row.rank)),
        el("th.name", { scope: "row" }, el("bdi", {}, row.name || "(no name)")),
        el("td.number.total", {}, number(row.total)),
        columns.map((p) => el("td", {}, row.cells.get(p)?.map((e) => resultLink(e, query.verdict)) ?? el("span.dim", { title: "No submission" }, "–"))),
        showUsage && [timeFigure(shown), shown.memory && memory(shown.memory)].map((figure) => el("td.number", {}, figure || "–")));
    };
    const selected = selectRows(rows, query, columns);
    found.textContent = selected.length ? count(selected.length, "person", "people") : "Nobody matches";
    controls.replaceChildren(pager(selected, columns.length > 20 ? 20 : 50, (shown, page) => {
      body.replaceChildren(...shown.map(drawRow));
      query.page = page;
      if (queryURL(query) !== (location.hash || "#")) history.replaceState(null, "", queryURL(query));
    }, query.page));
  }

  /** @type {(key: "name" | "problem" | "verdict", label: string, options?: string[][]) => HTMLElement} */
  function filter(key, label, options) {
    const field = /** @type {HTMLInputElement} */ (options
      ? el("select", { id: key }, options.map(([value, text]) => el("option", { value }, text)))
      : el("input", { id: key, type: "search", placeholder: "Search", autocomplete: "off" }));
    field.value = query[key];
    field.addEventListener("input", () => update({ [key]: field.value }));
    return el("label", {}, el("span.label", {}, label), field);
  }

  const usedVerdicts = [...verdicts].filter(([v]) => verdictFilters.includes(v));
  draw();
  return el("div", { id: "board" },
    el("header", {}, el("h1", { tabindex: "-1" }, "Scoreboard")),
    judgeErrorAlert(),
    index.warnings.map((warning) => el("p.notice", {}, warning)),
    summaryTiles(),
    el("section.card", {},
      el("div.filters", { role: "search" },
        filter("name", "Name"),
        filter("problem", "Problem", [["", "All"], ...problems.map((p) => [index.problems[p], index.problems[p]])]),
        filter("verdict", "Verdict", [["", "All"], ["failed", "Not accepted"], ...usedVerdicts.map(([v, [, fullName]]) => [v, fullName])]),
        found),
      box,
      controls,
      el("p.legend", {}, usedVerdicts.map(([v, [, fullName]]) => el("span", {}, badge(v), ` ${fullName}`)))),
    failedTestsCard(),
    absentCard(),
    skippedFiles());
}
