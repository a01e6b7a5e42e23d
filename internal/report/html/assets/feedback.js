// The first view of a feedback page that has not exactly one submission.

function feedbackView() {
  /** @type {(entry: Entry) => HTMLElement} */
  const row = (entry) =>
    el("tr", {},
      el("th", { scope: "row" },
        el("a", { href: submissionURL(entry) }, el("bdi", {}, index.problems[entry.problem] || entry.path)),
        el("div.dim", {}, el("bdi", {}, entry.path))),
      el("td", {}, badge(entry.verdict), entry.fault && entry.verdict !== "JE" && badge("JE"), entryTags(entry)),
      el("td.number", {}, `${number(entry.score)} / ${number(entry.max)}`));
  return el("div", { id: "feedback" },
    el("header", {}, el("h1", { tabindex: "-1" }, el("bdi", {}, index.owner))),
    index.warnings.map((warning) => el("p.notice", {}, warning)),
    index.entries.length === 0
      ? el("p.notice", {}, "No submission of yours was found. If you handed one in, tell your teacher.")
      : el("section.card", {}, el("table", {},
        el("thead", {}, el("tr", {}, el("th", { scope: "col" }, "Problem"), el("th", { scope: "col" }, "Verdict"), el("th.number", { scope: "col" }, "Score"))),
        el("tbody", {}, index.entries.map(row)))));
}
