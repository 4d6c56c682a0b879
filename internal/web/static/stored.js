// Steps through the matches in a stored copy, follows it in the outline, and copies its path.

const box = document.getElementById("q");
const status = document.getElementById("status");
const position = document.querySelector(".position");
const marks = [...document.querySelectorAll("article mark:not(.rest)")];

const READING_LINE = 100; // pixels from the top: just below where a link puts its target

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
  const passage = document.getElementById(location.hash.slice(1));
  const inOrAfter = (mark) => passage?.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING;
  choose(Math.max(marks.findIndex(inOrAfter), 0));
  document.querySelector(".matches").hidden = false;
}
document.querySelector(".next").addEventListener("click", () => step(1));
document.querySelector(".previous").addEventListener("click", () => step(-1));

// The outline shows which part is being read, and keeps that in view unless it is being pointed at.
const outline = document.querySelector(".outline");
if (outline) {
  const entries = [...outline.querySelectorAll("a")];
  const parts = entries.map((entry) => document.getElementById(decodeURIComponent(entry.hash.slice(1))));
  addEventListener("scrollend", () => {
    const reading = entries[parts.findLastIndex((part) => part?.getBoundingClientRect().top < READING_LINE)];
    outline.querySelector("[aria-current]")?.removeAttribute("aria-current");
    reading?.setAttribute("aria-current", "location");
    if (reading && !outline.matches(":hover")) outline.scrollTop = reading.offsetTop - outline.clientHeight / 2;
  });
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
