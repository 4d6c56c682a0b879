// Results as you type, and the keyboard. The server renders every page; this swaps in its <main>.

const form = document.getElementById("search");
const box = document.getElementById("q");
const main = document.querySelector("main");
const status = document.getElementById("status");

const TYPING_PAUSE = 30; // milliseconds; joins a burst of keys into one request
const SPEAKING_PAUSE = 600; // lets a screen reader finish echoing the keys

let latest = null; // the controller of the one request whose answer is still wanted
let arrived = Promise.resolve();
let draft = false; // the history entry is a query still being typed, which the next key replaces
let speech = 0;

const steps = () => [...main.querySelectorAll("[data-step]")];

function address(typing) {
  const params = new URLSearchParams(new FormData(form));
  if (!box.value.trim()) params.delete("q");
  else if (typing) params.set("typing", "1");
  const query = params.toString();
  return query ? `/?${query}` : "/";
}

// load shows the page at url and then calls done, unless another load has begun meanwhile.
function load(url, pause, done) {
  latest?.abort();
  const { signal } = (latest = new AbortController());
  arrived = (async () => {
    let page = null;
    try {
      await new Promise((resolve) => setTimeout(resolve, pause));
      const response = await fetch(url, { signal });
      page = new DOMParser().parseFromString(await response.text(), "text/html");
    } catch {
      // Either it is no longer wanted, or show says that there was no answer.
    }
    if (signal.aborted) return;
    show(page?.querySelector("main"));
    done();
    if (page?.title) document.title = page.title; // after done, or it would rename the entry before
  })();
}

function show(content) {
  if (main.contains(document.activeElement)) box.focus({ preventScroll: true });
  if (content) {
    main.replaceChildren(...content.childNodes);
  } else {
    const message = Object.assign(document.createElement("section"), { className: "message" });
    const heading = message.appendChild(document.createElement("h1"));
    heading.textContent = "The server did not answer. Press Enter to try again.";
    heading.dataset.say = "";
    main.replaceChildren(...main.querySelectorAll("input[name=source]"), message);
  }
  clearTimeout(speech);
  status.textContent = ""; // so that the same words are announced again
  speech = setTimeout(() => {
    status.textContent = [...main.querySelectorAll("[data-say]")].map((part) => part.textContent.trim()).join(" ");
  }, SPEAKING_PAUSE);
}

// search keeps one history entry for each query, however many keys it took.
function search(typing) {
  const url = address(typing);
  load(url, typing ? TYPING_PAUSE : 0, () => {
    const replace = draft || withoutTyping(url) === withoutTyping(location.href);
    draft = typing;
    history[replace ? "replaceState" : "pushState"](null, "", url);
    scrollTo(0, 0);
  });
}

function withoutTyping(url) {
  const params = new URL(url, location.href).searchParams;
  params.delete("typing");
  return params.toString();
}

// restore puts the focus back on the result that was opened from this history entry.
function restore() {
  const link = steps().find((step) => step.href === history.state?.opened);
  link?.focus({ preventScroll: true });
}

function focusBox() {
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
}

function move(by) {
  const all = steps();
  const item = document.activeElement.closest("li");
  const at = all.findIndex((step) => step === document.activeElement || item?.contains(step));
  const inView = (step) => step.getBoundingClientRect().top >= 0;
  const target = at < 0 && by > 0 ? all.find(inView) : all[Math.min(at + by, all.length - 1)];
  if (target) {
    target.focus({ preventScroll: true });
    (target.closest("li") ?? target).scrollIntoView({ block: "nearest" });
  } else if (by < 0) {
    focusBox();
    scrollTo(0, 0);
  }
}

box.addEventListener("input", (event) => {
  // Text that an input method is composing is no query yet. But phones compose every word.
  if (!event.isComposing || matchMedia("(pointer: coarse)").matches) search(true);
});
box.addEventListener("compositionend", () => search(true));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (matchMedia("(pointer: coarse)").matches) box.blur(); // puts the keyboard away
  search(false);
});

main.addEventListener("focusin", () => (draft = false));
main.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  latest?.abort();
  draft = false;
  history.replaceState({ opened: (link.closest("li")?.querySelector("[data-step]") ?? link).href }, "");
});

function showEntry() {
  draft = false;
  box.value = new URLSearchParams(location.search).get("q") ?? "";
}
addEventListener("popstate", () => {
  showEntry();
  load(location.href, 0, restore);
});
addEventListener("pageshow", (event) => {
  // Browsers empty a box with autocomplete off when they bring its page back, just after this event.
  if (event.persisted) setTimeout(showEntry);
  restore();
});

addEventListener("keydown", (event) => {
  // Safari ends a composition before its last key, which then has only this code to tell it by.
  if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey) return;
  const inBox = event.target === box;
  if (!inBox && event.target.matches("input")) return;
  if ((event.key === "ArrowDown" || event.key === "ArrowUp") && !event.shiftKey) {
    event.preventDefault();
    // The move is among the results of what was typed, and is forgotten if typing goes on first.
    const awaited = arrived;
    awaited.finally(() => awaited === arrived && move(event.key === "ArrowDown" ? 1 : -1));
  } else if (inBox) {
    return;
  } else if (event.key === "/" || event.key === "Escape") {
    event.preventDefault();
    box.focus();
    box.select();
  } else if (event.key === "Backspace" || (event.key.length === 1 && (event.key !== " " || event.target.matches("a")))) {
    focusBox(); // the key then lands there
  }
});

// The first keys may have come before this script did.
if (box.value !== box.defaultValue && document.activeElement === box) search(true);
