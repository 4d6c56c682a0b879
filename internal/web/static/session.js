// Back can bring a page from the browser's memory without asking the server, even after signing out.

addEventListener("pageshow", async (event) => {
  if (!event.persisted) return;
  const answer = await fetch(document.getElementById("search").action, { method: "HEAD" }).catch(() => null);
  if (answer?.status === 401) location.reload();
});
