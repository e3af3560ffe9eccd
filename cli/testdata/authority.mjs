// An MCP server behind the TypeScript SDK's authorization server. The SDK has the endpoints, the metadata and the
// checks of clients, PKCE and tokens. Its demonstration provider cannot refresh, so that is added here.
// Usage: node authority.mjs PACKAGES. It prints its address, and ends when its input does.
import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { join } from "node:path";

const require = createRequire(join(process.argv[2], "package.json"));
const sdk = (path) => require(`@modelcontextprotocol/sdk/${path}.js`);
const express = require("express");
const { DemoInMemoryAuthProvider } = sdk("examples/server/demoInMemoryOAuthProvider");
const { InvalidGrantError, InvalidTokenError } = sdk("server/auth/errors");
const { requireBearerAuth } = sdk("server/auth/middleware/bearerAuth");
const { getOAuthProtectedResourceMetadataUrl, mcpAuthRouter } = sdk("server/auth/router");
const { McpServer } = sdk("server/mcp");
const { StreamableHTTPServerTransport } = sdk("server/streamableHttp");

const counts = { refreshes: 0, reuses: 0, refusals: 0, revocations: 0 };
let lifetime = 3600;

class Provider extends DemoInMemoryAuthProvider {
  renewals = new Map();

  issue(grant, response) {
    const refresh = randomUUID();
    this.tokens.set(response.access_token, grant);
    this.renewals.set(refresh, grant);
    return { ...response, refresh_token: refresh, expires_in: lifetime };
  }

  async exchangeAuthorizationCode(...request) {
    const response = await super.exchangeAuthorizationCode(...request);
    return this.issue(this.tokens.get(response.access_token), response);
  }

  async exchangeRefreshToken(client, token, _scopes, resource) {
    const grant = this.renewals.get(token);
    this.renewals.delete(token);
    if (grant?.clientId !== client.client_id || !this.validateResource(resource)) {
      counts.reuses++;
      throw new InvalidGrantError("unknown refresh token");
    }
    counts.refreshes++;
    await new Promise((resolve) => setTimeout(resolve, 200)); // so that processes overlap
    return this.issue({ ...grant, expiresAt: Date.now() + 3600000 }, { access_token: randomUUID(), token_type: "bearer" });
  }

  async verifyAccessToken(token) {
    return super.verifyAccessToken(token).catch(() => {
      counts.refusals++;
      throw new InvalidTokenError("unknown or expired token");
    });
  }

  async revokeToken(_client, { token }) {
    counts.revocations += this.tokens.delete(token) + this.renewals.delete(token);
  }
}

const app = express();
const listener = app.listen(0, "127.0.0.1", () => {
  const issuerUrl = new URL(`http://127.0.0.1:${listener.address().port}`);
  const resource = new URL("/mcp", issuerUrl);
  const provider = new Provider((asked) => asked?.href === resource.href);
  app.use(mcpAuthRouter({ provider, issuerUrl, resourceServerUrl: resource, scopesSupported: ["read", "write"] }));

  const needs = (scope) =>
    requireBearerAuth({ verifier: provider, requiredScopes: [scope], expectedResource: resource, resourceMetadataUrl: getOAuthProtectedResourceMetadataUrl(resource) });
  const guard = (request, response, next) => needs(request.body?.params?.name === "write" ? "write" : "read")(request, response, next);
  app.post("/mcp", express.json(), guard, async (request, response) => {
    const server = new McpServer({ name: "protected", version: "1" });
    for (const name of ["read", "write"]) {
      server.registerTool(name, {}, ({ authInfo }) => ({ content: [{ type: "text", text: `${authInfo.scopes} with ${authInfo.token}` }] }));
    }
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response, request.body);
  });
  app.all("/mcp", (_request, response) => response.sendStatus(405));

  app.get("/control", (request, response) => {
    lifetime = Number(request.query.lifetime ?? lifetime);
    if ("expire" in request.query) provider.tokens.forEach((grant) => (grant.expiresAt = 1));
    response.json(counts);
  });
  console.log(issuerUrl.origin);
});
process.stdin.resume().on("end", () => process.exit());
