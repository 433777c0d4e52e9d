import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

export const remoteKey = "rk_4Tn8Vb2Rc5Yd1Hf6Gs0AJx9Qm";

/** A self-signed certificate for 127.0.0.1, and its key, in PEM. */
export function certificate(folder: string) {
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -days 1";
  const names = ["-subj", "/CN=Test root", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", [...request.split(" "), ...names], { cwd: folder, stdio: "pipe" });
  return { key: readFileSync(join(folder, "key.pem"), "utf8"), cert: readFileSync(join(folder, "cert.pem"), "utf8") };
}

/** A server on loopback that wants a key in a header, and a sign-in, which its OAuth server grants to anyone. */
export async function remoteServer(tls?: ReturnType<typeof certificate>) {
  const token = "at_Zp7Lw4Tn8Vb2Rc5Yd1Hf6Gs0";
  const answer: RequestListener = async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", origin);
    const send = (body: object, status = 200) =>
      response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));

    switch (pathname) {
      case "/.well-known/oauth-protected-resource/mcp":
        return send({ resource: `${origin}/mcp`, authorization_servers: [origin] });
      case "/.well-known/oauth-authorization-server":
        return send({
          issuer: origin,
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
          response_types_supported: ["code"],
          code_challenge_methods_supported: ["S256"],
        });
      case "/register":
        return send({ ...((await json(request)) as object), client_id: "wicket" }, 201);
      case "/authorize": {
        const query = new URLSearchParams({ code: "granted", state: searchParams.get("state") ?? "" });
        return response.writeHead(302, { Location: `${searchParams.get("redirect_uri")}?${query}` }).end();
      }
      case "/token":
        return send({ access_token: token, token_type: "Bearer", expires_in: 3600 });
    }
    if (pathname !== "/mcp") return send({}, 404);
    if (request.headers["x-api-key"] !== remoteKey) return send({}, 403);
    if (request.headers.authorization !== `Bearer ${token}`) {
      response.setHeader(
        "WWW-Authenticate",
        `Bearer resource_metadata="${origin}/.well-known/oauth-protected-resource/mcp"`,
      );
      return send({}, 401);
    }
    const server = new McpServer({ name: "remote", version: "1" });
    server.registerTool(
      "whoami",
      { description: "Says who is signed in.", annotations: { readOnlyHint: true } },
      () => ({
        content: [{ type: "text", text: "You are Ana" }],
      }),
    );
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    return transport.handleRequest(request, response);
  };
  const http = tls ? createSecureServer(tls, answer) : createServer(answer);
  await once(http.listen(0, "127.0.0.1").unref(), "listening");
  const origin: string = `${tls ? "https" : "http"}://127.0.0.1:${(http.address() as AddressInfo).port}`;
  return { url: `${origin}/mcp`, close: () => http.close().closeAllConnections() };
}
