/** Runs in the browser. It only shows, hides and focuses: it never turns text into markup. */
export const SCRIPT = `
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [filter, problems, shown] = ["filter", "problems", "shown"].map((id) => document.getElementById(id));
const table = document.querySelector("table");
const panelOf = (button) => document.getElementById(button.dataset.opens);

// Leaves visible the checks that match the filter and the results of one target, or of all.
function narrow(panel, target) {
  const words = filter.value.toLowerCase().split(/\\s+/);
  for (const item of all("li[data-target]", panel)) item.hidden = !!target && item.dataset.target !== target;
  for (const result of all("section", panel)) {
    result.hidden = !result.querySelector("li[data-target]:not([hidden])");
  }
  const wanted = (problems.checked ? ".problem" : "section") + ":not([hidden])";
  for (const check of all("article", panel)) {
    check.hidden = !check.querySelector(wanted) || !words.every((word) => check.dataset.text.includes(word));
    check.classList.toggle("first", !!check.querySelector(".problem:not([hidden])"));
  }
  panel.append(...all("article.first", panel), ...articles.get(panel).filter((check) => !check.matches(".first")));
  const count = all("article:not([hidden])", panel).length;
  panel.classList.toggle("empty", count === 0 && articles.get(panel).length > 0);
  return count;
}
const articles = new Map(all("dialog").map((panel) => [panel, all("article", panel)]));

// The table is one tab stop.
function makeTabStop(current) {
  for (const button of all("button", table)) button.tabIndex = button === current ? 0 : -1;
}

function applyFilter() {
  let matches = 0;
  for (const row of table.tBodies[0].rows) {
    const count = narrow(panelOf(row.querySelector("button")));
    row.hidden = count === 0;
    matches += count;
  }
  const isFiltered = filter.value.trim() || problems.checked;
  shown.value = isFiltered ? matches + " of " + all("article").length + " checks" : "";
  makeTabStop(table.querySelector("tbody tr:not([hidden]) button") ?? table.querySelector("button"));
}

table.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const panel = panelOf(button);
  const { target } = button.dataset;
  narrow(panel, target);
  panel.querySelector("h2 span").textContent = target && target !== "any" ? " on " + target : "";
  makeTabStop(button);
  panel.showModal();
  panel.scrollTop = 0;
});

table.addEventListener("keydown", (event) => {
  const grid = all("tr:not([hidden])", table).map((row) => [...row.cells]);
  const y = grid.findIndex((cells) => cells.includes(event.target.parentNode));
  const x = event.target.parentNode.cellIndex;
  const move = {
    ArrowUp: [y - 1, x], ArrowDown: [y + 1, x], ArrowLeft: [y, x - 1], ArrowRight: [y, x + 1],
    Home: [y, y ? 0 : 1], End: [y, Infinity],
  }[event.key];
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const cells = grid[move[0]] ?? [];
  const next = cells[Math.min(move[1], cells.length - 1)]?.querySelector("button");
  if (!next) return;
  makeTabStop(next);
  next.focus();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === filter || event.target.closest("dialog")) return;
  event.preventDefault();
  filter.select();
});

document.querySelector("search").addEventListener("input", applyFilter);
applyFilter();
`;
