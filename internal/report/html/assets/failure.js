// What went wrong in one test.

/** Characters that are invisible, look like a space, or reorder the text around them. */
const invisible = /((?![ \n])[\p{Cc}\p{Cf}\p{Z}\p{Noncharacter_Code_Point}\u034f\u115f\u1160\u3164\uffa0])/u;
const shortNames = new Map([["\t", "\\t"], ["\r", "\\r"]]);

/**
 * Replaces invisible characters with their codes.
 * @param {string} text
 * @param {boolean} [keepTabs] Leave tabs, which only indent a message.
 * @returns {Child[]}
 */
function escapeInvisible(text, keepTabs = false) {
  return text.split(invisible).map((part, i) => {
    if (i % 2 === 0 || (keepTabs && part === "\t")) return part;
    const code = part.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
    return el("span.char-code", {}, shortNames.get(part) ?? `U+${code}`);
  });
}

/**
 * Like escapeInvisible, but also draws trailing spaces.
 * @param {string} text
 * @param {boolean} [cut] The line goes on after text, so its last spaces are not trailing.
 * @returns {Child[]}
 */
function withTrailingSpaces(text, cut = false) {
  if (cut) return [...escapeInvisible(text), "…"];
  let end = text.length;
  while (text[end - 1] === " ") end--;
  return [...escapeInvisible(text.slice(0, end)), end < text.length && el("span.spaces", {}, "·".repeat(text.length - end))];
}

/** @type {(n: number | string, ...content: (Child | Child[])[]) => HTMLElement} */
const line = (n, ...content) => el("div.line", { "data-n": String(n) }, el("span", {}, ...content));

/** @type {(text: string) => HTMLElement} */
const noteLine = (text) => line("", el("span.line-note", {}, text));

/** @type {(title: string, note: string, lines: Child[]) => HTMLElement} */
const pane = (title, note, lines) =>
  el("figure.pane", { "data-pane": title },
    el("figcaption", {}, el("b", {}, title), " ", el("span.dim", {}, note)),
    el("div.code", { tabindex: "0", role: "group", "aria-label": title }, lines));

/**
 * Draws the line that holds the first difference.
 * @param {number} n
 * @param {string} head The line up to the difference.
 * @param {string} rest All the text from the difference on.
 * @param {boolean} cut Whether the line goes on after that.
 */
function markedLine(n, head, rest, cut) {
  const [tail] = rest.split("\n", 1);
  const [word] = tail.match(/^(?:\S+|\s)/u) ?? [""];
  const ending = rest ? "end of line" : cut ? "…" : "end of output";
  const mark = el("mark", {}, word ? withTrailingSpaces(word) : el("span.line-note", {}, ending));
  const row = line(n, escapeInvisible(head), mark, word && withTrailingSpaces(tail.slice(word.length), cut));
  row.classList.add("marked");
  return row;
}

/**
 * Draws an excerpt with its line numbers.
 * @param {string} title
 * @param {Excerpt} e
 */
function excerptPane(title, e) {
  const heads = e.text.split("\n");
  const first = e.line ? e.line - heads.length + 1 : 1;
  const rest = e.rest ?? "";
  const texts = (e.text + rest).split("\n");
  const marked = e.line ? heads.length - 1 : -1;
  const cut = e.after > 0 ? texts.length - 1 : -1;
  if (texts.at(-1) === "" && marked !== texts.length - 1) texts.pop();
  const lines = texts.map((text, i) =>
    i === marked ? markedLine(first + i, heads[i], rest, i === cut) : line(first + i, withTrailingSpaces(text, i === cut)));
  return pane(title, e.line ? `differs on line ${number(e.line)}` : size(e.size), [
    e.before > 0 && noteLine(`… ${size(e.before)} before`),
    ...lines,
    lines.length === 0 && noteLine("empty"),
    e.after > 0 && noteLine(`… ${size(e.after)} more`),
  ]);
}

/** A line of source and the carets under it. They must wrap at the same column. */
const quotedSource = /^(.*\n[ \t|]*[~^][-~^ ]*$\n?)/m;

/** @type {(title: string, note: string, text: string) => HTMLElement} */
const messagePane = (title, note, text) =>
  pane(title, note, [el("pre", {}, text.split(quotedSource).map((part, i) => el(i % 2 ? "span.quoted" : "span", {}, escapeInvisible(part, true))))]);

/** @param {Dialogue} d */
function dialoguePane(d) {
  let previous = 0;
  const lines = (d.lines ?? []).flatMap((sent) => {
    const gap = sent.line - previous - 1;
    previous = sent.line;
    const fromProgram = sent.from === "program";
    const row = line(sent.line, el("span.speaker", {}, fromProgram ? "program:" : "interactor:"), withTrailingSpaces(sent.text, sent.cut),
      !sent.cut && sent.unended && el("span.line-note", {}, " no line feed"));
    row.classList.toggle("from-program", fromProgram);
    return [gap > 0 && noteLine(`… ${count(gap, "line")}`), row];
  });
  const note = `${count(d.total, "line")}, from a second run${d.differs ? " that ended differently" : ""}`;
  return pane("Dialogue", note, lines.length ? lines : [noteLine("neither side sent anything")]);
}

/** @param {Test} test */
function explanation(test) {
  const f = test.failure;
  return el("div.explanation", {},
    test.hidden && el("p.dim", {}, "This test is hidden: only its verdict, time and memory are shown."),
    test.message && el("p.message", {}, escapeInvisible(test.message, true)),
    f && [
      excerptPane(f.interactive ? "Interactor's input" : "Input", f.input),
      f.passInput && excerptPane(`${f.interactive ? "Interactor's input" : "Input"} in pass ${f.pass}`, f.passInput),
      f.dialogue && dialoguePane(f.dialogue),
      (f.got.size > 0 || (test.verdict === "WA" && !f.interactive)) &&
        el("div.sides", {},
          (f.expected.size > 0 || f.expected.line > 0) && excerptPane("Expected", f.expected),
          excerptPane("Got", f.got)),
      f.feedback.size > 0 && messagePane("Feedback", f.feedback.after ? "its start" : "", f.feedback.text),
      f.stderr.size > 0 && messagePane("Standard error", f.stderr.before ? `the end of ${size(f.stderr.size)}` : "", f.stderr.text),
    ]);
}

/**
 * Scrolls each pane to the error: the difference, or the end of a dialogue or of a traceback.
 * @param {HTMLElement} root
 */
function scrollToErrors(root) {
  for (const code of root.querySelectorAll('[data-pane="Dialogue"] .code, [data-pane="Standard error"] .code')) {
    code.scrollTop = code.scrollHeight;
  }
  for (const mark of root.querySelectorAll("mark")) {
    const code = mark.closest(".code");
    code.scrollTop += mark.getBoundingClientRect().top - code.getBoundingClientRect().top - code.clientHeight / 2;
  }
}
