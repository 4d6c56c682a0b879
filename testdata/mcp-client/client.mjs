// Uses `webSearch mcp` as an assistant's program would, and prints what it was told as JSON.
// Usage: node client.mjs QUERY
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command: "webSearch", args: ["mcp"], env: process.env }));
client.onerror = (error) => {
  throw error; // such as a line on standard output that is no message
};

async function call(name, input) {
  const result = await client.callTool({ name, arguments: input });
  return (result.isError ? "error: " : "") + result.content[0].text;
}

const { tools } = await client.listTools();
const search = await call("search", { query: process.argv[2], top: 1 });
console.log(
  JSON.stringify({
    tools: tools.filter((tool) => tool.annotations.readOnlyHint).map((tool) => tool.name).sort().join(" "),
    search,
    read: await call("read", { url: search.match(/^\w+:\/\/.*/m)[0] }),
    absent: await call("read", { url: "/no/such/file.md" }),
    sources: await call("sources"),
  }),
);
await client.close();
