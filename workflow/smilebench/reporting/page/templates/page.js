// The page reads without this. It unfolds the sections for print, finds a dataset, and sorts by a column.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])"); // not every browser lets a style unfold them
  folded.forEach(section => section.open = true);
  addEventListener("afterprint", () => folded.forEach(section => section.open = false), { once: true });
});

const finder = document.querySelector("#find");
finder?.removeAttribute("hidden");
finder?.addEventListener("input", () => {
  const wanted = plainly(finder.value);
  for (const row of document.querySelectorAll(".by-dataset > tbody > tr")) {
    row.hidden = !plainly(wordsOf(row.cells[0])).includes(wanted);
  }
  const scores = document.querySelector(".by-dataset:has(.cell)").closest("section");
  scores.closest("details").open = true;
  scores.scrollIntoView();
});

for (const heading of document.querySelectorAll(":is(.by-dataset, .standings) > thead th")) {
  const button = document.createElement("button");
  button.className = "sort";
  button.append(heading.firstChild);
  heading.prepend(button);
  button.addEventListener("click", () => sortBy(heading));
}

function sortBy(heading) {
  const isNames = heading.cellIndex === 0;
  const descends = heading.ariaSort ? heading.ariaSort === "ascending" : !isNames;
  const sign = descends ? -1 : 1;
  const body = heading.closest("table").tBodies[0];
  const rows = [...body.rows].map(row => ({ row, words: wordsOf(row.cells[heading.cellIndex]) }));
  rows.sort((a, b) => {
    if (isNames) return sign * a.words.localeCompare(b.words);
    const first = numberIn(a.words), second = numberIn(b.words);
    return isNaN(first) - isNaN(second) || sign * (first - second) || 0; // NA comes last either way
  });
  body.append(...rows.map(each => each.row));
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = descends ? "descending" : "ascending";
}

function wordsOf(entry) {
  const parts = [...entry.childNodes].filter(part => !["SUP", "SMALL"].includes(part.nodeName));
  return parts.map(part => part.textContent).join("").trim();
}

function numberIn(words) {
  if (["focus", "baseline"].includes(words)) return 0;
  return parseFloat(words.replace(/[▲▼<,\s]/g, "").replace("−", "-"));
}

function plainly(name) {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}
