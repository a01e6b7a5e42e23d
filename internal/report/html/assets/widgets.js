// Elements and number formats that the views share. Text enters the page only as text nodes.

/** @typedef {Node | string | false | undefined} Child */

/**
 * Makes an element.
 * @param {string} selector A tag and its classes, as "td.number".
 * @param {Record<string, string | ((event: Event) => void)>} [attributes] A function is a listener.
 * @param {...(Child | Child[])} children
 * @returns {HTMLElement}
 */
function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

/** Each verdict's icon, full name and colour class. The icon and the letters work without colour. */
const verdicts = new Map([
  ["AC", ["✓", "Accepted", "good"]],
  ["WA", ["✗", "Wrong answer", "bad"]],
  ["TLE", ["◷", "Time limit exceeded", "warn"]],
  ["MLE", ["▣", "Memory limit exceeded", "warn"]],
  ["OLE", ["≡", "Output limit exceeded", "warn"]],
  ["RE", ["↯", "Runtime error", "crash"]],
  ["CE", ["⊘", "Compile error", "neutral"]],
  ["JE", ["!", "Judge error", "judge-error"]],
  ["SKIP", ["–", "Not run", "neutral"]],
]);

/** @param {string} verdict */
function verdictStyle(verdict) {
  const [icon, fullName, colour] = verdicts.get(verdict) ?? ["?", verdict, "neutral"];
  return { icon, fullName, colour };
}

/** @param {string} verdict */
function badge(verdict) {
  const { icon, fullName, colour } = verdictStyle(verdict);
  return el(`span.badge.${colour}`, { title: fullName }, el("span", { "aria-hidden": "true" }, icon), verdict);
}

const twoDecimals = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const oneDecimal = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

/** @type {(n: number) => string} */
const number = (n) => twoDecimals.format(n);

/** @type {(n: number, one: string, many?: string) => string} */
const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

/** @type {(ms: number) => string} */
const time = (ms) => (ms < 1000 ? `${oneDecimal.format(ms)} ms` : `${Math.ceil(ms) / 1000} s`); // rounded up, so that a time over the limit shows as over

/** @param {number} bytes */
function size(bytes) {
  if (bytes < 1024) return count(bytes, "byte");
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${oneDecimal.format(bytes / 1024 ** power)} ${" KMG"[power]}iB`;
}

/** @type {(kib: number) => string} */
const memory = (kib) => size(kib * 1024);

/** @typedef {{cpu: number, memory: number, wall?: number}} Usage An Entry or a Test. */

/**
 * The time to show and sort by. It is NaN if nothing was measured, as for most judge errors.
 * @type {(usage: Usage) => number}
 */
const timeTaken = (usage) => usage.wall ?? (usage.cpu || usage.memory ? usage.cpu : NaN);

/** @type {(usage: Usage) => Child[] | false} */
const timeFigure = (usage) => timeTaken(usage) >= 0 && [time(timeTaken(usage)), usage.wall > 0 && el("span.wall.dim", {}, " wall limit")];

/**
 * Draws a fraction. Screen readers skip it, so callers show the number beside it.
 * @param {number} fraction
 * @param {string} colour
 */
function bar(fraction, colour) {
  const fill = el(`i.${colour}`);
  fill.style.width = fraction > 0 ? `max(2px, ${Math.min(fraction, 1) * 100}%)` : "0";
  return el("span.bar", { "aria-hidden": "true" }, fill);
}

/**
 * Draws time or memory as a fraction of its limit.
 * @param {number} used
 * @param {number} limit
 */
function usageBar(used, limit) {
  const fraction = limit > 0 ? used / limit : 0;
  return bar(fraction, fraction >= 1 ? "bad" : fraction >= 0.5 ? "warn" : "normal");
}

/** @type {(label: string, value: string, note: string, chart?: Child) => HTMLElement} */
const tile = (label, value, note, chart) =>
  el("div.card.tile", {}, el("div.label", {}, label), el("div", {}, el("b", {}, value), " ", el("span.dim", {}, note)), chart);

/**
 * Shows a long list a page at a time. The controls go in the card that holds the list.
 * @template T
 * @param {T[]} items
 * @param {number} pageSize
 * @param {(shown: T[], page: number) => void} draw
 * @param {number} [page] The page to start on.
 * @returns {HTMLElement} The controls.
 */
function pager(items, pageSize, draw, page = 0) {
  const last = Math.max(0, Math.ceil(items.length / pageSize) - 1);
  const status = el("span.dim", { role: "status" });
  const back = el("button", { click: () => turnTo(page - 1) }, "Previous");
  const next = el("button", { click: () => turnTo(page + 1) }, "Next");
  /** @param {number} to */
  function goTo(to) {
    page = Math.max(0, Math.min(last, to));
    // A button with the disabled attribute would drop the keyboard's focus.
    back.setAttribute("aria-disabled", String(page === 0));
    next.setAttribute("aria-disabled", String(page === last));
    status.textContent = `Page ${page + 1} of ${last + 1}`;
    draw(items.slice(page * pageSize, (page + 1) * pageSize), page);
  }
  /** @param {number} to */
  function turnTo(to) {
    if (to < 0 || to > last) return;
    goTo(to);
    const card = status.closest(".card");
    const first = /** @type {HTMLElement} */ (card.querySelector("tbody > tr, dl > div, li"));
    first.tabIndex = -1;
    first.focus({ preventScroll: true });
    card.scrollIntoView();
    first.scrollIntoView({ block: "nearest" });
  }
  goTo(page);
  return el("div.pager", last ? {} : { hidden: "" }, status, back, next);
}

/**
 * Lets a table scroll in a box of its own, but only while it is too wide for the page.
 * Headings stick to whatever scrolls, and the page is the easier one to scroll.
 * @param {HTMLElement} table
 */
function scrollBox(table) {
  const box = el("div.scroll", {}, table);
  const observer = new ResizeObserver(() => {
    const wide = table.offsetWidth > box.offsetWidth;
    if (wide === box.classList.contains("wide")) return;
    box.classList.toggle("wide", wide);
    if (box.contains(document.activeElement)) document.activeElement.scrollIntoView({ block: "nearest" });
  });
  observer.observe(box);
  observer.observe(table);
  return box;
}

/** @type {(entry: Entry) => string} */
const submissionURL = (entry) => `#${new URLSearchParams({ submission: entry.link ?? entry.path })}`;
