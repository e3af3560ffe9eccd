// Drives `sandboa mcp` with the official TypeScript SDK, in the directory of a sandboa.json that names the reference servers.
// Usage: node client.mjs PACKAGES [URL TOKEN]
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const [packages, url, token] = process.argv.slice(2);
const require = createRequire(join(packages, "index.js"));
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

async function connect(transport) {
  const client = new Client({ name: "interop", version: "1" });
  await client.connect(transport);
  return client;
}

const client = await connect(
  url
    ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } })
    : new StdioClientTransport({ command: "sandboa", args: ["mcp", "--config", "sandboa.json"] }),
);
const faults = [];
client.onerror = (error) => faults.push(error.message); // such as a line on stdout that is not protocol
const call = (name, input, options) => client.callTool({ name, arguments: input }, undefined, options);
const run = async (code, options) => (await call("run_python", { code }, options)).content[0].text;

let tools;
for (let tries = 0; tries < 300; tries++) {
  ({ tools } = await client.listTools());
  if (!tools[0].description.includes("unavailable")) break;
  await new Promise((resolve) => setTimeout(resolve, 200));
}
assert.deepEqual(tools.map((tool) => tool.name), ["run_python", "search_tools", "get-tiny-image", "write_file", "edit_file", "move_file"]);
assert.match(tools[0].description, /- everything \(\d+\).*\n- files \(\d+\).*\n- memory \(\d+\)/);
assert.match((await call("search_tools", { query: "sum of two numbers" })).content[0].text, /^async def get_sum\(a: float, b: float\)/);
assert.match(await run("help(create_entities)"), /entityType: str/);

const joined = await run(`
import asyncio, csv
await create_entities([{"name": name, "entityType": "person", "observations": [city]} for name, city in [("ada", "London"), ("kurt", "Brno")]])
orders, graph = await asyncio.gather(read_text_file("orders.csv"), read_graph())
cities = {person["name"]: person["observations"][0] for person in graph["entities"]}
totals = {}
for order in csv.DictReader(orders["content"].splitlines()):
    totals[cities[order["buyer"]]] = totals.get(cities[order["buyer"]], 0) + int(order["amount"])
totals`);
assert.equal(joined, "=> {'London': 12, 'Brno': 30}");
assert.equal(await run("await get_sum(*totals.values())"), "=> 'The sum of 12 and 30 is 42.'");
assert.equal(await run("sorted(await get_structured_content('Chicago'))"), "=> ['conditions', 'humidity', 'temperature']");
assert.equal(await run("[block['type'] for block in (await get_resource_links(2))[1:]]"), "=> ['resource_link', 'resource_link']");
assert.equal(await run("env = await get_env(); env['GREETING'], 'SANDBOA_MCP_PACKAGES' in env"), "=> ('hello', False)");
assert.match(await run("await read_text_file('absent.txt')"), /^Error: ToolError: .*ENOENT/);
assert.match(await run("delete_entities"), /NameError/);

assert.match(await run("await write_file('new.txt', 'x')"), /PermissionError: .*call it directly/);
await call("write_file", { path: "new.txt", content: "approved" });
assert.equal(readFileSync("data/new.txt", "utf8"), "approved");
assert.ok((await call("get-tiny-image", {})).content.some((block) => block.type === "image"));
assert.deepEqual(faults, []);

const abort = new AbortController();
await assert.rejects(run("while True: pass", { signal: abort.signal, onprogress: () => abort.abort() }));
assert.equal(await run("len(totals)"), "=> 2");
await client.close();

if (!url) {
  let without = 0;
  let count = 0;
  for (const server of Object.values(JSON.parse(readFileSync("sandboa.json")).mcpServers)) {
    const direct = await connect(new StdioClientTransport({ ...server, stderr: "ignore" }));
    const listed = (await direct.listTools()).tools;
    without += size(listed);
    count += listed.length;
    await direct.close();
  }
  console.log(`${count} tools: ${without} bytes without the gateway, ${size(tools.slice(0, 2))} with it`);
}

// What a model is sent of some tools.
function size(tools) {
  return Buffer.byteLength(JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))));
}
