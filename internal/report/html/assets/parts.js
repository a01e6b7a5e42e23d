// Small pieces that every view uses. Text enters the page only as text nodes.

/** @typedef {Node | string | false | undefined} Child */

/**
 * Makes an element.
 * @param {string} kind A tag and its classes, as "td.number".
 * @param {Record<string, string | ((event: Event) => void)>} [attributes] A function is a listener.
 * @param {...(Child | Child[])} children
 * @returns {HTMLElement}
 */
function el(kind, attributes = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

/** Each verdict's sign, meaning and tone. The sign and the letters do without colour. */
const verdicts = new Map([
  ["AC", ["✓", "Accepted", "good"]],
  ["WA", ["✗", "Wrong answer", "bad"]],
  ["TLE", ["◷", "Time limit exceeded", "over"]],
  ["MLE", ["▣", "Memory limit exceeded", "over"]],
  ["OLE", ["≡", "Output limit exceeded", "over"]],
  ["RE", ["↯", "Runtime error", "crash"]],
  ["CE", ["⊘", "Compile error", "plain"]],
  ["JE", ["!", "Judge error", "fault"]],
  ["SKIP", ["–", "Not run", "plain"]],
]);

/** @param {string} verdict */
function describe(verdict) {
  const [sign, meaning, tone] = verdicts.get(verdict) ?? ["?", verdict, "plain"];
  return { sign, meaning, tone };
}

/** @param {string} verdict */
function badge(verdict) {
  const { sign, meaning, tone } = describe(verdict);
  return el(`span.badge.${tone}`, { title: meaning }, el("span", { "aria-hidden": "true" }, sign), verdict);
}

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const rough = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

/** @type {(n: number) => string} */
const number = (n) => numbers.format(n);

/** @type {(n: number, one: string, many?: string) => string} */
const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

/** @type {(ms: number) => string} */
const time = (ms) => (ms < 1000 ? `${rough.format(ms)} ms` : `${Math.ceil(ms) / 1000} s`); // up, so that over a limit looks it

/** @param {number} bytes */
function size(bytes) {
  if (bytes < 1024) return count(bytes, "byte");
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${rough.format(bytes / 1024 ** power)} ${" KMG"[power]}iB`;
}

/** @type {(kib: number) => string} */
const memory = (kib) => size(kib * 1024);

/**
 * Draws a share of a whole. The figure always stands beside it.
 * @param {number} share
 * @param {string} tone
 */
function bar(share, tone) {
  const fill = el(`i.${tone}`);
  fill.style.width = share > 0 ? `max(2px, ${Math.min(share, 1) * 100}%)` : "0";
  return el("span.bar", { "aria-hidden": "true" }, fill);
}

/**
 * Draws what was used against its limit.
 * @param {number} used
 * @param {number} limit
 */
function gauge(used, limit) {
  const share = limit > 0 ? used / limit : 0;
  return bar(share, share >= 1 ? "bad" : share >= 0.5 ? "over" : "calm");
}

/** @type {(label: string, value: string, note: string, drawing?: Child) => HTMLElement} */
const tile = (label, value, note, drawing) =>
  el("div.card.tile", {}, el("div.label", {}, label), el("div", {}, el("b", {}, value), " ", el("span.dim", {}, note)), drawing);

/**
 * Shows a long list a page at a time.
 * @template T
 * @param {T[]} items
 * @param {number} length The length of a page.
 * @param {(shown: T[], page: number) => void} draw
 * @param {number} [page] The page to start on.
 * @returns {HTMLElement} The controls.
 */
function pager(items, length, draw, page = 0) {
  const last = Math.max(0, Math.ceil(items.length / length) - 1);
  const place = el("span.dim", { role: "status" });
  const back = el("button", { click: () => turn(page - 1) }, "Previous");
  const next = el("button", { click: () => turn(page + 1) }, "Next");
  /** @param {number} to */
  function turn(to) {
    page = Math.max(0, Math.min(last, to));
    // A button that is really disabled would drop the keyboard's focus.
    back.setAttribute("aria-disabled", String(page === 0));
    next.setAttribute("aria-disabled", String(page === last));
    place.textContent = `Page ${page + 1} of ${last + 1}`;
    draw(items.slice(page * length, (page + 1) * length), page);
  }
  turn(page);
  return el("div.pager", last ? {} : { hidden: "" }, place, back, next);
}

/** @type {(entry: Entry) => string} */
const address = (entry) => `#${new URLSearchParams({ submission: entry.link ?? entry.path })}`;
