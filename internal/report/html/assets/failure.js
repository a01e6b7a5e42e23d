// What went wrong in one test.

/** Characters that show as nothing, as a blank, or that move their neighbours. */
const unseen = /((?![ \n])[\p{Cc}\p{Cf}\p{Z}\p{Noncharacter_Code_Point}\u034f\u115f\u1160\u3164\uffa0])/u;
const shortNames = new Map([["\t", "\\t"], ["\r", "\\r"]]);

/**
 * Spells out what cannot be seen.
 * @param {string} text
 * @param {boolean} [prose] Leave tabs, which only indent a message.
 * @returns {Child[]}
 */
function visible(text, prose = false) {
  return text.split(unseen).map((part, i) => {
    if (i % 2 === 0 || (prose && part === "\t")) return part;
    const code = part.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
    return el("span.unseen", {}, shortNames.get(part) ?? `U+${code}`);
  });
}

/**
 * Is visible, for a piece of a line whose last blanks matter.
 * @param {string} text
 * @returns {Child[]}
 */
function withBlanks(text) {
  let end = text.length;
  while (text[end - 1] === " ") end--;
  return [...visible(text.slice(0, end)), end < text.length && el("span.blanks", {}, "·".repeat(text.length - end))];
}

/** @type {(n: number | string, ...content: (Child | Child[])[]) => HTMLElement} */
const line = (n, ...content) => el("div.line", { "data-n": String(n) }, el("span", {}, ...content));

/** @type {(words: string) => HTMLElement} */
const aside = (words) => line("", el("span.aside", {}, words));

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
 * @param {boolean} cut Whether the stream goes on after that.
 */
function markedLine(n, head, rest, cut) {
  const [tail] = rest.split("\n", 1);
  const [word] = tail.match(/^(?:\S+|\s)/u) ?? [""];
  const ending = rest ? "end of line" : cut ? "…" : "end of output";
  const mark = el("mark", {}, word ? withBlanks(word) : el("span.aside", {}, ending));
  const row = line(n, visible(head), mark, withBlanks(tail.slice(word.length)));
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
  if (texts.at(-1) === "" && marked !== texts.length - 1) texts.pop();
  const cutShort = e.after > 0 ? texts.length - 1 : -1; // blanks at a cut do not end a line
  const lines = texts.map((text, i) =>
    i === marked ? markedLine(first + i, heads[i], rest, e.after > 0) : line(first + i, i === cutShort ? visible(text) : withBlanks(text)));
  return pane(title, e.line ? `differs on line ${number(e.line)}` : size(e.size), [
    e.before > 0 && aside(`… ${size(e.before)} before`),
    ...lines,
    lines.length === 0 && aside("empty"),
    e.after > 0 && aside(`… ${size(e.after)} more`),
  ]);
}

/** @type {(title: string, note: string, text: string) => HTMLElement} */
const messagePane = (title, note, text) => pane(title, note, [el("pre", {}, visible(text, true))]);

/** @param {Dialogue} d */
function dialoguePane(d) {
  let previous = 0;
  const lines = (d.lines ?? []).flatMap((said) => {
    const gap = said.line - previous - 1;
    previous = said.line;
    const mine = said.from === "program";
    const row = line(said.line, el("span.speaker", {}, mine ? "program:" : "interactor:"), withBlanks(said.text),
      said.cut ? "…" : said.unended && el("span.aside", {}, " no line feed"));
    row.classList.toggle("mine", mine);
    return [gap > 0 && aside(`… ${count(gap, "line")}`), row];
  });
  const note = `${count(d.total, "line")}, from a second run${d.differs ? " that ended differently" : ""}`;
  return pane("Dialogue", note, lines.length ? lines : [aside("neither side sent anything")]);
}

/** @param {Test} test */
function explanation(test) {
  const f = test.failure;
  return el("div.explanation", {},
    test.hidden && el("p.dim", {}, "This test is hidden: only its verdict, time and memory are shown."),
    test.message && el("p.message", {}, visible(test.message, true)),
    f && [
      excerptPane(f.interactive ? "Interactor's input" : "Input", f.input),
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
 * Scrolls each pane to its fault: the difference, or the end of a dialogue or of a traceback.
 * @param {HTMLElement} root
 */
function revealMarks(root) {
  for (const code of root.querySelectorAll('[data-pane="Dialogue"] .code, [data-pane="Standard error"] .code')) {
    code.scrollTop = code.scrollHeight;
  }
  for (const mark of root.querySelectorAll("mark")) {
    const code = mark.closest(".code");
    code.scrollTop += mark.getBoundingClientRect().top - code.getBoundingClientRect().top - code.clientHeight / 2;
  }
}
