// Ranks each line of standard input with the Pagefind bundle in argv[1]. Pagefind searches in a
// browser, so its requests are answered here from the bundle's files.
import { copyFileSync, readFileSync } from "node:fs";

const bundle = process.argv[1];
globalThis.fetch = async (url) =>
  new Response(readFileSync(bundle + "/" + String(url).split("?")[0].split("/pagefind/").pop()));
copyFileSync(bundle + "/pagefind.js", bundle + "/pagefind.mjs");
const pagefind = await import(bundle + "/pagefind.mjs");
await pagefind.options({ basePath: "/pagefind/" });

const URLs = [];
for (const query of readFileSync(0, "utf8").trimEnd().split("\n")) {
  const { results } = await pagefind.search(query);
  const pages = await Promise.all(results.slice(0, 10).map((result) => result.data()));
  URLs.push(pages.map((page) => page.raw_url));
}
console.log(JSON.stringify(URLs));
