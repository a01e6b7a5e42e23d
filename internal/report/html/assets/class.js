// What only the class page shows, as class.go writes it.

/** @typedef {{name: string, hidden?: boolean, failed: number, passed: number, notRun: number}} TestCounts */

/**
 * @typedef {object} ProblemTests Counts of people, each by their best submission.
 * @property {string} name
 * @property {number} people
 * @property {number} untested Those for whom no test ran.
 * @property {number} failing How many tests somebody failed.
 * @property {boolean} [incomplete] Somebody's grading stopped before the last test.
 * @property {TestCounts[]} tests The first of those.
 */

/**
 * @typedef {object} Class
 * @property {string[]} absent
 * @property {number[][]} identical Sets of indexes into Index.entries.
 * @property {ProblemTests[]} problems Those with a failed test.
 */

/** @type {Map<Entry, number>} An index into Class.identical. */
const identicalSets = new Map(index.class?.identical.flatMap((set, i) => set.map((n) => [index.entries[n], i])));

/** @type {(entry: Entry) => Child[]} */
const entryTags = (entry) => [
  entry.late && el("span.tag.late", {}, "late"),
  identicalSets.has(entry) && el("span.tag.identical", { title: "Sources with the same number are identical" }, `identical ${identicalSets.get(entry) + 1}`),
];

/** @param {Entry} entry */
function identicalNotice(entry) {
  if (!identicalSets.has(entry)) return false;
  const others = index.class.identical[identicalSets.get(entry)].map((n) => index.entries[n]).filter((e) => e.person !== entry.person);
  const shown = others.slice(0, 20);
  return el("p.notice", { id: "identical" }, "The source is identical to that of ",
    shown.flatMap((e, i) => [i > 0 && ", ", el("a", { href: submissionURL(e) }, el("bdi", {}, index.people[e.person]))]),
    others.length > shown.length && ` and ${number(others.length - shown.length)} more`, ".");
}

/** @param {ProblemTests} p */
function problemFailures(p) {
  const tested = p.people - p.untested;
  return el("div", {},
    el("h3", {}, el("bdi", {}, p.name), " ",
      el("span.dim", {}, count(tested, "person", "people"), p.untested > 0 && `, and ${number(p.untested)} for whom no test ran`)),
    el("ol", {}, p.tests.map((t) =>
      el("li", {},
        el("div.spread", {},
          el("span", {}, el("bdi", {}, t.name), t.hidden && el("span.tag", {}, "hidden")),
          el("span", {}, el("b", {}, `${number(t.failed)} failed`),
            el("span.dim", {}, `, ${number(t.passed)} passed`, t.notRun > 0 && `, ${number(t.notRun)} not judged`))),
        bar(t.failed / tested, "bad")))),
    p.failing > p.tests.length && el("p.dim", {}, `and ${count(p.failing - p.tests.length, "more test")} that somebody failed`));
}

function failedTestsCard() {
  const { problems } = index.class;
  const incomplete = problems.some((p) => p.incomplete);
  return problems.length > 0 && el("section.card", { id: "failed-tests" }, el("h2", {}, "Tests that fail most people"),
    el("p.dim", {}, "Each person counts once, with their best submission.",
      incomplete && " Some tests were not run after a failure, so a later test may fail more people than is shown. “judge grade --all” runs every test."),
    el("div.problems", {}, problems.map(problemFailures)));
}

function absentCard() {
  const { absent } = index.class;
  return absent.length > 0 && el("section.card", { id: "absent" }, el("h2", {}, "Absent ", el("span.dim", {}, count(absent.length, "person", "people"), " with no submission")),
    el("ul", {}, absent.map((name) => el("li", {}, el("bdi", {}, name)))));
}
