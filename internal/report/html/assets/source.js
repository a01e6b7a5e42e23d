// A submission's source, as source.go writes it.

/**
 * @typedef {object} SourceFile
 * @property {string} name
 * @property {number} size
 * @property {string} text
 * @property {boolean} [binary]
 * @property {boolean} [cut] The text is only its start.
 * @property {number} [marked] The line that the diagnosis names.
 */

/** @typedef {{files?: SourceFile[], warning?: string}} Source */

/**
 * @param {SourceFile} file
 * @param {Diagnosis} [diagnosis]
 */
function sourcePane(file, diagnosis) {
  if (!file.text) return el("p.unshown", {}, el("b", {}, file.name), " ", el("span.dim", {}, `${size(file.size)}${file.binary ? ", not text" : ""}`));
  const lines = file.text.replace(/\n$/, "").split("\n").flatMap((text, i) => {
    const row = line(i + 1, escapeInvisible(text, true));
    if (i + 1 !== file.marked) return row;
    const cause = line("", el("span.cause", {}, "↑ ", escapeInvisible(diagnosis.message)));
    for (const marked of [row, cause]) marked.classList.add("marked", "bad");
    return [row, cause];
  });
  return pane(file.name, size(file.size), [...lines, file.cut && noteLine("… the rest is left out")]);
}

/** @param {Detail} detail */
function sourceCard({ source, diagnosis }) {
  return Boolean(source.files || source.warning) && el("section.card", { id: "source" }, el("h2", {}, "Source"),
    source.warning && el("p.dim", {}, source.warning),
    source.files?.map((file) => sourcePane(file, diagnosis)));
}

/**
 * Brings the marked line to the middle of its pane.
 * @param {HTMLElement} view It is in the document.
 */
function scrollToCause(view) {
  const row = view.querySelector("#source .marked");
  if (!row) return;
  const code = row.closest(".code");
  code.scrollTop = row.getBoundingClientRect().top - code.getBoundingClientRect().top - code.clientHeight / 2;
}
