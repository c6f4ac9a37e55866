/**
 * Runs in the browser. It only shows, hides and focuses: it never turns text into markup.
 * The address decides which panel is open, so a link, Reload and Back all work alike.
 */
export const SCRIPT: string = String.raw`
const MAX_CHECKS = 12;
const MAX_OPEN_FAILURES = 3;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [filter, problems, shown, unknown] = ["filter", "problems", "shown", "unknown"].map((id) => document.getElementById(id));
const table = document.querySelector("table");

// One entry for each result: a check on a target.
const results = all("li[data-target]").map((item) => {
  const [section, check, panel] = ["section", "article", "dialog"].map((name) => item.closest(name));
  const parts = [...all(":scope > :not(section)", check), ...all("b, p, dd", section)];
  const text = [panel.dataset.feature, item.textContent, ...parts.map((part) => part.textContent)].join(" ");
  const isProblem = section.matches(".problem");
  return { item, section, check, panel, isProblem, target: item.dataset.target, text: text.toLowerCase() };
});

// A word is a build, a glob of check ids or builds, or any text of a result.
function wordMatcher(word) {
  if (results.some(({ target }) => target === word)) return ({ target }) => target === word;
  const pattern = word
    .replace(/[^\w*?]/g, "\\$&")
    .replace(/\\\{([^{}]*)\\\}/g, (_, choices) => "(" + choices.replaceAll("\\,", "|") + ")")
    .replace(/\*+/g, ".*")
    .replaceAll("?", ".");
  const glob = new RegExp("^" + pattern + "$");
  return ({ text, check, target }) => text.includes(word) || glob.test(check.dataset.check) || glob.test(target);
}

let matching = results;
function applyFilter() {
  const words = filter.value.toLowerCase().match(/\S+/g) ?? [];
  const matchers = words.map(wordMatcher);
  matching = results.filter((one) => (one.isProblem || !problems.checked) && matchers.every((test) => test(one)));
  const isFiltered = words.length > 0 || problems.checked;
  const features = new Set(matching.map(({ panel }) => panel.dataset.feature));
  const targets = new Set(matching.map(({ target }) => target));
  for (const row of table.tBodies[0].rows) row.hidden = !features.has(row.dataset.feature);
  for (const cell of all("[data-column]")) cell.hidden = isFiltered && !targets.has(cell.dataset.column);

  const checks = new Set(matching.map(({ check }) => check)).size;
  const hidden = results.filter(({ isProblem }) => isProblem).length - matching.filter(({ isProblem }) => isProblem).length;
  const warning = hidden > 0 ? ". The filter hides " + hidden + (hidden > 1 ? " failures." : " failure.") : "";
  shown.value = isFiltered ? checks + " of " + all("article").length + " checks" + warning : "";
  shown.className = warning ? "hiding" : "quiet";
  makeTabStop(table.querySelector("tbody tr:not([hidden]) a") ?? table.querySelector("a"));
}

// Shows the wanted results of a panel, the most pressing first, and folds the rest of a long list.
function arrange(panel, wanted, linked) {
  const own = results.filter((result) => result.panel === panel);
  for (const { item, section, check } of own) item.hidden = section.hidden = check.hidden = true;
  const ordered = wanted.toSorted((a, b) => a.section.dataset.rank - b.section.dataset.rank);
  for (const { item, section } of ordered) item.hidden = section.hidden = false;
  const checks = [...new Set([...(linked ? [linked] : []), ...ordered.map(({ check }) => check)])];
  const more = panel.querySelector(".more");
  more.before(...checks);
  for (const check of checks.slice(0, MAX_CHECKS)) check.hidden = false;
  for (const { check } of own) check.classList.toggle("linked", check === linked);
  all("section:not([hidden]) .failure", panel).forEach((failure, index) => (failure.open = index < MAX_OPEN_FAILURES));
  more.hidden = checks.length <= MAX_CHECKS;
  more.textContent = "Show " + (checks.length - MAX_CHECKS) + " more";
  more.onclick = () => {
    for (const check of checks) check.hidden = false;
    more.hidden = true;
    checks[MAX_CHECKS].querySelector("a").focus();
  };
}

function placeInAddress() {
  const { build, feature, check, on } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const having = (key, value) => all("[data-" + key + "]:is(dialog, article)").find((one) => one.dataset[key] === value);
  const linked = having("check", check);
  // The narrowest name decides, so a check that is gone does not open its feature in silence.
  const [key, value] = Object.entries({ check, feature, build: build ?? on }).find(([, name]) => name) ?? [];
  const panel = key && having(key, value)?.closest("dialog");
  const hasTarget = !on || having("build", on) || results.some((one) => one.panel === panel && one.target === on);
  if (panel && hasTarget) return { on, linked, panel };
  return { missing: key && key + ' "' + value + '"' + (on && on !== value ? ' on "' + on + '"' : "") };
}

// Says how many of a cell's checks the filter hides, with a button that shows them.
function offerHidden(panel, inCell, wanted) {
  const count = (some) => new Set(some.map(({ check }) => check)).size;
  const hidden = count(inCell) - count(wanted);
  const note = panel.querySelector(".unfilter");
  note.hidden = hidden === 0;
  note.firstChild.textContent = "The filter hides " + hidden + (hidden > 1 ? " checks" : " check") + " here.";
  note.lastChild.onclick = () => {
    arrange(panel, inCell);
    note.hidden = true;
    panel.querySelector("article:not([hidden]) a").focus();
  };
}

function followAddress() {
  const { on, linked, panel, missing } = placeInAddress();
  unknown.hidden = !missing;
  unknown.textContent = missing ? "This report has no " + missing + "." : "";
  if (missing) unknown.scrollIntoView();
  for (const open of all("dialog[open]")) if (open !== panel) open.close();
  if (!panel) return;
  if (panel.dataset.feature) {
    // A link to a check shows it whatever the filter says.
    const isInCell = (one) => one.panel === panel && (!on || one.target === on);
    const [inCell, wanted] = [results, linked ? results : matching].map((some) => some.filter(isInCell));
    arrange(panel, wanted, linked);
    offerHidden(panel, inCell, wanted);
    panel.classList.toggle("empty", inCell.length === 0);
    panel.querySelector("h2 span").textContent = on && on !== "any" ? " on " + on : "";
    for (const link of all("a.id", panel)) {
      link.hash = new URLSearchParams({ check: link.closest("article").dataset.check, ...(on && { on }) });
    }
  }
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
}

// Keeps what has the focus below the sticky title, however many lines that has.
const titles = new ResizeObserver((entries) => {
  for (const { target } of entries) target.parentNode.style.scrollPaddingTop = target.offsetHeight + 24 + "px";
});
for (const title of all("dialog > form")) titles.observe(title);

// The second click of a double click lands on the panel that the first one opened, and is ignored.
let beganInPanel = false;
// A drag that selects text may end outside the panel, so only a press outside closes it.
let isPressOutside = false;
document.addEventListener("pointerdown", ({ target, clientX }) => {
  isPressOutside = target.matches("dialog") && clientX < target.getBoundingClientRect().left;
});
document.addEventListener("click", (event) => {
  const panel = event.target.closest("dialog");
  if (event.detail <= 1) beganInPanel = panel !== null;
  if (!panel) return;
  if (!beganInPanel) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.target === panel && isPressOutside) {
    panel.close();
  }
}, { capture: true });

// Opening a panel adds one entry to the history, and closing it takes that entry away.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"], a.id');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (table.contains(link)) makeTabStop(link);
  if (link.closest("dialog")) history.replaceState(history.state, "", link.href);
  else history.pushState("opened", "", link.href);
  followAddress();
});
for (const panel of all("dialog")) {
  panel.addEventListener("close", () => {
    if (panel.open || placeInAddress().panel !== panel) return;
    if (history.state === "opened") history.back();
    else history.replaceState(null, "", "#");
  });
}
addEventListener("hashchange", followAddress);

// The table is one tab stop.
function makeTabStop(current) {
  for (const link of all("a", table)) link.tabIndex = link === current ? 0 : -1;
}

table.addEventListener("keydown", (event) => {
  const grid = all("tr:not([hidden])", table).map((row) => [...row.cells].filter((cell) => !cell.hidden));
  const y = grid.findIndex((cells) => cells.includes(event.target.parentNode));
  const x = grid[y].indexOf(event.target.parentNode);
  const move = {
    ArrowUp: [y - 1, x], ArrowDown: [y + 1, x], ArrowLeft: [y, x - 1], ArrowRight: [y, x + 1],
    Home: [y, y ? 0 : 1], End: [y, Infinity],
  }[event.key];
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const cells = grid[move[0]] ?? [];
  const next = cells[Math.min(move[1], cells.length - 1)]?.querySelector("a");
  if (!next) return;
  makeTabStop(next);
  next.focus();
});

// A browser leaves a focused cell where it is if any part of it shows, even under the first column.
table.addEventListener("focusin", ({ target }) => {
  if (target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
});

document.addEventListener("keydown", (event) => {
  // Some keyboards need AltGr for a slash, which Windows reports as Ctrl and Alt.
  if (event.metaKey || event.ctrlKey !== event.altKey) return;
  if (event.key !== "/" || event.target === filter || event.target.closest("dialog")) return;
  event.preventDefault();
  filter.select();
  filter.scrollIntoView({ block: "nearest" });
});

document.querySelector("search").addEventListener("input", applyFilter);
applyFilter();
followAddress();
// After Back or Reload, the browser fills in the filter's fields again, later and with no input event.
addEventListener("pageshow", () => setTimeout(() => {
  if (!filter.value && !problems.checked) return;
  applyFilter();
  followAddress();
}));
`;
