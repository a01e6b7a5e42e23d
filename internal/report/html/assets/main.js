// The address decides what is shown, so links, reloading and going back all work.

const root = document.querySelector("main");
const everyone = standings();
const alone = index.entries.length === 1 && index.skipped.length === 0 && index.warnings.length === 0;
let boardQuery = readQuery(new URLSearchParams());
let opened = ""; // the address of the submission last shown

/** @param {boolean} moved Whether the reader came from another view, and the focus must follow. */
async function route(moved) {
  const hash = location.hash;
  const params = new URLSearchParams(hash.slice(1));
  const link = params.get("submission");
  const n = alone ? 0 : index.entries.findIndex((e) => (e.link ?? e.path) === link);
  if (n < 0) {
    boardQuery = readQuery(params);
    root.replaceChildren(boardView(everyone, boardQuery));
    if (link !== null) root.querySelector("header").after(el("p.notice", {}, "This report has no submission at that link."));
  } else {
    const view = await detailView(n, alone ? "" : queryAddress(boardQuery));
    if (hash !== location.hash) return;
    root.replaceChildren(view);
    revealMarks(view);
    opened = hash;
    scrollTo(0, 0);
  }
  const heading = root.querySelector("h1");
  document.title = `${heading.textContent} – judge`;
  if (moved) ([...root.querySelectorAll("a")].find((a) => a.hash && a.hash === opened) ?? heading).focus();
}

/** @param {boolean} moved */
function show(moved) {
  route(moved).catch((error) => root.replaceChildren(el("p.alarm", {}, `This report cannot be shown: ${error}`)));
}

addEventListener("hashchange", () => show(true));
show(false);
