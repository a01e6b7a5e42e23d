// The view of one submission.

/** @type {(test: Test) => boolean} */
const failed = (test) => test.verdict !== "AC" && test.verdict !== "SKIP";

/** @param {Group[]} groups */
function groupScores(groups) {
  return el("section.card", { id: "groups" }, el("h2", {}, "Groups"),
    el("ul.groups", {}, groups.map((g) =>
      el("li", {},
        el("div.spread", {}, el("span", {}, escapeInvisible(g.name)), el("b", {}, `${number(g.score)} / ${number(g.max_score)}`)),
        bar(g.score / g.max_score, g.score < g.max_score ? "warn" : "good"),
        g.includes && el("div.dim", {}, "includes ", escapeInvisible(g.includes.join(", "))),
        g.blocked_by && el("div.dim", {}, "needs ", escapeInvisible(g.blocked_by), " to pass")))));
}

/** @type {(usage: Usage, limits: Detail["limits"]) => HTMLElement} */
const timeBar = (usage, limits) => usageBar(timeTaken(usage), usage.wall ?? limits.cpu_ms);

/**
 * @param {Test} test
 * @param {Detail["limits"]} limits
 */
function testRow(test, limits) {
  const expandable = Boolean(test.message || test.failure);
  const name = test.name.split(/(?<=\/)/).flatMap((part) => [part, el("wbr")]);
  const row = el("tr", {},
    el("th", { scope: "row" },
      expandable ? el("button.expander", { "aria-expanded": "false", click: toggle }, name) : name,
      test.hidden && el("span.tag", {}, "hidden")),
    el("td", {}, badge(test.verdict), test.credit > 0 && el("span.tag", {}, `${number(test.credit * 100)}% credit`)),
    el("td.usage", {}, timeFigure(test) && [el("span", {}, timeFigure(test)), timeBar(test, limits)]),
    el("td.usage", {}, test.memory > 0 && [el("span", {}, memory(test.memory)), usageBar(test.memory, limits.memory_kib)]));
  /** @param {Event} event */
  function toggle(event) {
    const button = /** @type {HTMLElement} */ (event.currentTarget);
    const open = button.getAttribute("aria-expanded") === "false";
    button.setAttribute("aria-expanded", String(open));
    if (!open) return row.nextElementSibling.remove();
    const more = el("tr.more", {}, el("td", { colspan: "4" }, explanation(test)));
    row.after(more);
    scrollToErrors(more);
  }
  return row;
}

/**
 * @param {Test[]} tests
 * @param {Detail["limits"]} limits
 */
function testTable(tests, limits) {
  const ran = tests.filter((t) => t.verdict !== "SKIP");
  /** @type {[string, Test[]][]} */
  const choices = [["Run", ran], ["Failed", tests.filter(failed)], ["All", tests]];
  const body = el("tbody");
  const controls = el("div");
  const buttons = choices.map(([label, list], i) => el("button", { click: () => choose(i) }, `${label} ${number(list.length)}`));
  /** @param {number} chosen */
  function choose(chosen) {
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", String(i === chosen)));
    controls.replaceChildren(pager(choices[chosen][1], 250, (shown) => body.replaceChildren(...shown.map((t) => testRow(t, limits)))));
  }
  choose(0);
  const heads = [["Test"], ["Verdict"], ["Time", time(limits.cpu_ms)], ["Memory", memory(limits.memory_kib)]];
  return el("section.card", { id: "tests" },
    el("div.spread", {}, el("h2", {}, "Tests"), el("div.choices", { role: "group", "aria-label": "Tests to list" }, buttons)),
    el("table.tests", {},
      el("thead", {}, el("tr", {}, heads.map(([name, limit]) => el("th", { scope: "col" }, name, limit && el("span.limit", {}, ` of ${limit}`))))),
      body),
    controls);
}

/** @type {(d: Diagnosis) => HTMLElement} */
const diagnosisCard = (d) =>
  el("section.card", { id: "diagnosis" }, el("h2", {}, "Cause"),
    el("div.explanation", {},
      el("p.message", {}, escapeInvisible(d.message)),
      d.file && messagePane(escapeInvisible(`${d.file}:${d.line}`), "", d.source ?? "")));

/** @type {(test: Test) => HTMLElement} */
const failureCard = (test) =>
  el("section.card.failure", {}, el("h2", {}, badge(test.verdict), ` on ${test.name}`), explanation(test));

/**
 * @param {number} n An index into index.entries.
 * @param {string} back The scoreboard's URL, if there is one.
 */
async function detailView(n, back) {
  const entry = index.entries[n];
  const { detail, tests } = await loadDetail(n);
  const { limits } = detail;
  const { icon, fullName, colour } = verdictStyle(entry.verdict);
  const ran = tests.filter((t) => t.verdict !== "SKIP").length;
  const passed = tests.filter((t) => t.verdict === "AC").length;
  const shown = new Set([tests.find(failed), tests.find((t) => t.verdict === "JE")].filter(Boolean));
  const title = [index.people[entry.person], index.problems[entry.problem]].filter(Boolean);
  const facts = [entry.path, detail.language && `language: ${detail.language}`, detail.standard && `built as ${detail.standard}`, detail.isolation && `isolation: ${detail.isolation}`, detail.cached && "cached"];
  return el("div", { id: "detail" },
    back && el("nav", {}, el("a", { href: back }, index.class ? "← Scoreboard" : "← All submissions")),
    el("header.spread", {},
      el("div", {},
        el("h1", { tabindex: "-1" }, title.map((name, i) => el("span", {}, i > 0 && " · ", el("bdi", {}, name)))),
        el("p.facts", {}, facts.filter(Boolean).map((fact) => el("bdi", {}, fact)), entryTags(entry))),
      el(`div.badge.large.${colour}`, {}, el("span", { "aria-hidden": "true" }, icon), entry.ungraded ? "Not graded" : fullName)),
    entry.fault && el("p.alert", {}, el("b", {}, "The judge failed on this submission. "), "That is not its author's fault, and the score is not final."),
    identicalNotice(entry),
    detail.partial && el("p.notice", {}, "Only some of the tests were asked for."),
    detail.own && el("p.notice", {}, detail.own),
    detail.note && el("p.notice", {}, escapeInvisible(detail.note, true)),
    ran > 0 && el("div.tiles", {},
      tile("Score", number(entry.score), `of ${number(entry.max)}`, bar(entry.score / entry.max, entry.score < entry.max ? "warn" : "good")),
      tile("Tests passed", number(passed), `of ${number(tests.length)}${ran < tests.length ? `, ${number(tests.length - ran)} not run` : ""}`, bar(passed / tests.length, "good")),
      timeTaken(entry) >= 0 && tile("Longest time", time(timeTaken(entry)), entry.wall ? "wall limit" : `of ${time(limits.cpu_ms)}`, timeBar(entry, limits)),
      entry.memory > 0 && tile("Most memory", memory(entry.memory), `of ${memory(limits.memory_kib)}`, usageBar(entry.memory, limits.memory_kib))),
    detail.message && el("section.card", {}, messagePane("Cause", "", detail.message)),
    entry.ungraded && el("section.card", { id: "ungraded" }, el("h2", {}, "Why it could not be graded"), el("p.message", {}, escapeInvisible(detail.compiler ?? "", true))),
    detail.compiler && !entry.ungraded && el("section.card", {}, messagePane("Compiler output", "", detail.compiler)),
    detail.groups && groupScores(detail.groups),
    detail.diagnosis && diagnosisCard(detail.diagnosis),
    [...shown].map(failureCard),
    sourceCard(detail),
    ran > 0 && testTable(tests, limits));
}
