// Steps through the matches in a stored copy, follows it in the outline, and copies its path.

const MATCHES = "article mark:not(.rest)";
const READING_LINE = 100; // pixels from the top: just below where a link puts its target

const box = document.getElementById("q");
const status = document.getElementById("status");
const position = document.querySelector(".position");
const outline = document.querySelector(".outline");
const marks = [...document.querySelectorAll(MATCHES)];

let current = -1;

function choose(index) {
  marks[current]?.classList.remove("current");
  current = (index + marks.length) % marks.length;
  marks[current].classList.add("current");
  position.textContent = `Match ${current + 1} of ${marks.length}`;
}

function step(by) {
  if (marks.length === 0) return;
  choose(current + by);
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

// follow shows in the outline which part is being read. It searches by halves, since asking where
// a part is lays it out.
function follow() {
  const entries = outline.querySelectorAll("a");
  let [above, below] = [-1, entries.length];
  while (below - above > 1) {
    const middle = Math.floor((above + below) / 2);
    const part = document.getElementById(decodeURIComponent(entries[middle].hash.slice(1)));
    if (part.getBoundingClientRect().top < READING_LINE) above = middle;
    else below = middle;
  }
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
