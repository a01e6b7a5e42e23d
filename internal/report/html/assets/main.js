// The URL fragment decides what is shown, so links, reloading and going back all work.

const root = document.querySelector("main");
const allRows = standings();
const singleRun = index.entries.length === 1 && index.skipped.length === 0 && index.warnings.length === 0 && !index.class?.absent.length;
let boardQuery = readQuery(new URLSearchParams());
let lastOpened = ""; // the URL of the submission last shown

/** @param {boolean} navigated Whether the user came from another view, so the focus must move. */
async function route(navigated) {
  const hash = location.hash;
  const params = new URLSearchParams(hash.slice(1));
  const link = params.get("submission");
  const n = singleRun ? 0 : findLinked(index.entries.map((e) => e.link ?? e.path), link);
  if (n < 0) {
    boardQuery = readQuery(params);
    root.replaceChildren(index.class ? scoreboardView(allRows, boardQuery) : feedbackView());
    const notices = ["problem", "verdict"].filter((key) => params.get(key) && !boardQuery[key])
      .map((key) => `No submission has the link's ${key}, so that filter is off.`);
    if (link !== null) notices.push("This report has no submission at that link.");
    root.querySelector("header").after(...notices.map((text) => el("p.notice", {}, text)));
  } else {
    // The history keeps the scoreboard's filters over a reload, so a submission has one URL.
    boardQuery = history.state ?? boardQuery;
    history.replaceState(boardQuery, "");
    const view = await detailView(n, singleRun ? "" : queryURL(boardQuery));
    if (hash !== location.hash) return;
    root.replaceChildren(view);
    scrollToErrors(view);
    scrollToCause(view);
    lastOpened = hash;
    scrollTo(0, 0);
  }
  const heading = root.querySelector("h1");
  document.title = `${heading.textContent} – judge`;
  if (navigated) ([...root.querySelectorAll("a")].find((a) => a.hash && a.hash === lastOpened) ?? heading).focus();
}

/** @param {boolean} navigated */
function show(navigated) {
  route(navigated).catch((error) => root.replaceChildren(el("p.alert", {}, `This report cannot be shown: ${error}`)));
}

addEventListener("hashchange", () => show(true));
show(false);
