// Runs script.txt through `sandboa mcp` with the TypeScript SDK, and answers the dialogs.
// Usage: node asking_client.mjs PACKAGES URL TOKEN
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const [packages, url, token] = process.argv.slice(2);
const require = createRequire(join(packages, "index.js"));
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");
const { ElicitRequestSchema } = require("@modelcontextprotocol/sdk/types.js");

const dialogs = [];
const client = new Client({ name: "interop", version: "1" }, { capabilities: { elicitation: {} } });
client.setRequestHandler(ElicitRequestSchema, ({ params: { message } }) => {
  dialogs.push(message);
  if (message.includes('"pad"')) return { action: "decline" };
  return { action: "accept", content: message.includes("asks:") ? { name: "grace" } : {} };
});
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }));

for (let tries = 0; tries < 600 && (await client.listTools()).tools[0].description.includes("unavailable"); tries++) {
  await new Promise((resolve) => setTimeout(resolve, 200));
}
const code = readFileSync(new URL("script.txt", import.meta.url), "utf8");
const result = await client.callTool({ name: "run_python", arguments: { code } });
assert.match(result.content[0].text, /^all is well/);
assert.match(dialogs[0], /shop\/discard \{"name":"ink"\}/);
assert.match(dialogs[0], /files\/write_file/);

assert.ok((await client.listPrompts()).prompts.some((prompt) => prompt.name === "shop_advert"));
assert.equal((await client.getPrompt({ name: "shop_advert", arguments: { item: "pad" } })).messages[0].content.text, "Praise the pad.");
await client.close();
