// Steps through the matches in a page's stored text.

const box = document.getElementById("q");
const position = document.getElementById("position");
const marks = [...document.querySelectorAll("article mark")];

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
  mark.scrollIntoView({ block: "center" });
  const around = `${mark.previousSibling?.textContent.slice(-60) ?? ""}${mark.textContent}${mark.nextSibling?.textContent.slice(0, 60) ?? ""}`;
  document.getElementById("status").textContent = `${position.textContent}: ${around}`;
}

if (marks.length > 0) {
  // Elements are found in the order of the page, so the passage's place among them is its first match's.
  const passage = /^#b\d+$/.test(location.hash) ? location.hash : "article";
  const first = [...document.querySelectorAll(`${passage}, article mark`)].indexOf(document.querySelector(passage));
  choose(Math.max(first, 0));
  document.getElementById("matches").hidden = false;
}
document.getElementById("next").addEventListener("click", () => step(1));
document.getElementById("previous").addEventListener("click", () => step(-1));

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
