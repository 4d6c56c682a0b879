// Steps through the matches in a stored copy, follows it in the bar and the outline, and copies its path.

const MATCHES = "article mark:not(.rest)";
const BELOW_BAR = 56; // pixels: just below where a link puts its target

const bar = document.querySelector(".bar");
const box = document.getElementById("q");
const status = document.getElementById("status");
const position = document.querySelector(".position");
const outline = document.querySelector(".outline");
const pages = document.querySelectorAll("article .page a");
const marks = [...document.querySelectorAll(MATCHES)];

let current = -1;

// What is folded away has no place of its own.
const topOf = (element) => (element.closest("details:not([open])") ?? element).getBoundingClientRect().top;

// lastAbove returns the index of the last of some elements that begins above a line, or -1. It
// searches by halves, since asking where an element is lays it out.
function lastAbove(line, length, elementAt) {
  let [above, below] = [-1, length];
  while (below - above > 1) {
    const middle = Math.floor((above + below) / 2);
    if (topOf(elementAt(middle)) < line) above = middle;
    else below = middle;
  }
  return above;
}

function choose(index) {
  marks[current]?.classList.remove("current");
  current = (index + marks.length) % marks.length;
  marks[current].classList.add("current");
  position.textContent = `Match ${current + 1} of ${marks.length}`;
}

// step goes on from the current match, or from what is in view if the reader has scrolled away from that.
function step(by) {
  if (marks.length === 0) return;
  const top = topOf(marks[current]);
  if (top >= 0 && top < innerHeight) choose(current + by);
  else if (by > 0) choose(lastAbove(bar.offsetHeight, marks.length, (i) => marks[i]) + 1);
  else choose(lastAbove(innerHeight, marks.length, (i) => marks[i]));
  const mark = marks[current];
  for (let fold = mark; (fold = fold.closest("details:not([open])")); ) fold.open = true;
  mark.scrollIntoView({ block: "center" });
  const around = `${mark.previousSibling?.textContent.slice(-60) ?? ""}${mark.textContent}${mark.nextSibling?.textContent.slice(0, 60) ?? ""}`;
  status.textContent = `${position.textContent}: ${around}`;
}

if (marks.length > 0) {
  // Elements are found in the order of the page, so the passage's place among them is its first match's.
  const passage = `[id="${CSS.escape(location.hash.slice(1))}"]`;
  const first = [...document.querySelectorAll(`${passage}, ${MATCHES}`)].indexOf(document.querySelector(passage));
  choose(Math.max(first, 0));
  document.querySelector(".matches").hidden = false;
}
document.querySelector(".next").addEventListener("click", () => step(1));
document.querySelector(".previous").addEventListener("click", () => step(-1));

// followPages shows the number of the page that is being read, and opens the original there. That
// is the page of the passage that a link led to, for as long as it is in view.
function followPages() {
  const passage = document.querySelector("article :target");
  const top = passage ? topOf(passage) : -1;
  const line = top >= 0 && top < innerHeight ? top + 1 : innerHeight / 3;
  const page = pages[Math.max(lastAbove(line, pages.length, (i) => pages[i]), 0)];
  bar.querySelector(".number").textContent = page.textContent;
  const original = bar.querySelector("[data-pages]");
  if (original) original.hash = page.hash;
}

if (bar.querySelector(".number") && pages.length > 0) {
  for (const event of ["scroll", "hashchange"]) addEventListener(event, followPages);
}

// follow shows in the outline which part is being read.
function follow() {
  const entries = outline.querySelectorAll("a");
  const partAt = (i) => document.getElementById(decodeURIComponent(entries[i].hash.slice(1)));
  const above = lastAbove(bar.offsetHeight + BELOW_BAR, entries.length, partAt);
  outline.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (above < 0) return;
  entries[above].setAttribute("aria-current", "location");
  if (!outline.matches(":hover")) outline.scrollTop = entries[above].offsetTop - outline.clientHeight / 2;
}

if (outline) {
  addEventListener("scrollend", follow);
  outline.addEventListener("toggle", follow);
  outline.addEventListener("click", () => outline.togglePopover(false));
}

const copy = document.querySelector(".copy");
if (copy && navigator.clipboard) {
  copy.hidden = false;
  copy.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.querySelector(".path").textContent);
    copy.textContent = status.textContent = "Copied";
  });
}

addEventListener("keydown", (event) => {
  if (event.target === box || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.toLowerCase() === "n") {
    step(event.shiftKey ? -1 : 1);
  } else if (event.key === "/") {
    event.preventDefault();
    box.focus();
    box.select();
  }
});
