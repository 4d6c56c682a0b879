// Results as you type, and the keyboard. The server renders every page; this swaps in its <main>.

const form = document.getElementById("search");
const box = document.getElementById("q");
const source = form.elements.source;
const main = document.querySelector("main");
const status = document.getElementById("status");

// Times are in milliseconds.
const TYPING_PAUSE = 30; // joins a burst of keys into one request
const SPEAKING_PAUSE = 600; // lets a screen reader finish echoing the keys
const READING_PAUSE = 1000; // a query that stood this long is worth going back to
const PATIENCE = 15000; // longer than the server allows a search

let pending = []; // the controllers of the requests under way, the oldest first
let arrived = Promise.resolve();
let draft = false; // the history entry is a query still being typed, which the next answer replaces
let typed = { text: box.value, at: 0 };
let unfinished = new URLSearchParams(location.search).has("typing"); // the last word, that is
let speech = 0;

const steps = () => [...main.querySelectorAll("[data-step]")];
const abort = (requests) => requests.forEach((request) => request.abort());

function chooseSource(name) {
  source.value = name;
  source.disabled = !name;
}

function address(typing) {
  const params = new URLSearchParams(new FormData(form));
  if (!box.value.trim()) params.delete("q");
  else if (typing) params.set("typing", "1");
  const query = params.toString();
  return query ? `${form.action}?${query}` : form.action;
}

// load shows the page at url and then calls done, unless a later load is answered first. While keys
// come faster than answers, the oldest request is left to finish, or nothing would ever be shown.
function load(url, typing, done) {
  const request = new AbortController();
  abort(pending.splice(typing ? 1 : 0));
  pending.push(request);
  main.ariaBusy = "true";
  arrived = (async () => {
    let page = null;
    try {
      if (typing) await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
      const response = await fetch(url, { signal: AbortSignal.any([request.signal, AbortSignal.timeout(PATIENCE)]) });
      page = new DOMParser().parseFromString(await response.text(), "text/html");
    } catch {
      // Either it is no longer wanted, or show says that there was no answer.
    }
    if (request.signal.aborted) return;
    abort(pending.splice(0, pending.indexOf(request) + 1));
    show(page);
    done();
    if (page?.title) document.title = page.title; // after done, or it would rename the entry before
  })();
}

function show(page) {
  if (main.contains(document.activeElement)) box.focus({ preventScroll: true });
  main.ariaBusy = String(pending.length > 0);
  if (page?.getElementById("status")) { // it is ours, and not a proxy's
    main.replaceChildren(...page.querySelector("main").childNodes);
    chooseSource(page.querySelector("[name=source]")?.value ?? "");
  } else {
    main.innerHTML = `<section class="message"><h1 data-say>The server did not answer.</h1>
      <p data-say>Check that <code>webSearch serve</code> is running, and press Enter to try again.</p></section>`;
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
  unfinished = typing;
  load(url, typing, () => {
    const replace = draft || withoutTyping(url) === withoutTyping(location.href);
    draft = typing;
    history[replace ? "replaceState" : "pushState"](null, "", url);
    scrollTo(0, 0);
  });
}

// searchAsTyped begins a new entry when a query is typed over, or changed after its results were read.
function searchAsTyped() {
  const [text, at] = [box.value, performance.now()];
  const typedOver = typed.text.length > 1 && text[0] !== typed.text[0];
  if (!text.startsWith(typed.text) && (typedOver || at - typed.at > READING_PAUSE)) {
    abort(pending.splice(0));
    draft = false;
  }
  typed = { text, at };
  search(true);
}

function withoutTyping(url) {
  const params = new URL(url, location.href).searchParams;
  params.delete("typing");
  return params.toString();
}

// restore returns to the result that was opened from this page, after Back or a copy's "← Results".
function restore() {
  const last = JSON.parse(sessionStorage.getItem("left"));
  sessionStorage.removeItem("left");
  const left = history.state ?? (last?.address === withoutTyping(location.href) ? last : null);
  steps().find((step) => step.href === left?.opened)?.focus({ preventScroll: true });
  if (left) scrollTo(0, left.scrollY);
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
  if (!event.isComposing || matchMedia("(pointer: coarse)").matches) searchAsTyped();
});
box.addEventListener("compositionend", searchAsTyped);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (matchMedia("(pointer: coarse)").matches) box.blur(); // puts the keyboard away
  search(false);
});

main.addEventListener("focusin", () => (draft = false));
main.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  draft = false;
  if ("source" in link.dataset && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault(); // the link has the query of the last answer, and the box may be ahead of that
    chooseSource(link.dataset.source);
    search(unfinished);
    return;
  }
  abort(pending.splice(0));
  main.ariaBusy = "false";
  const opened = (link.closest("li")?.querySelector("[data-step]") ?? link).href;
  history.replaceState({ address: withoutTyping(location.href), opened, scrollY }, "");
  sessionStorage.setItem("left", JSON.stringify(history.state));
});

function showEntry() {
  draft = false;
  const params = new URLSearchParams(location.search);
  box.value = typed.text = params.get("q") ?? "";
  unfinished = params.has("typing");
}
addEventListener("popstate", () => {
  showEntry();
  load(location.href, false, restore);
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
  } else if (event.key === "Backspace" || (event.key === " " ? event.target.matches("a") : event.key.length === 1)) {
    focusBox(); // the key then lands there; elsewhere than on a link, a space scrolls or presses
  }
});

// The first keys may have come before this script did.
if (box.value !== box.defaultValue && document.activeElement === box) search(true);
