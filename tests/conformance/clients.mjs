// Lists and calls tools with one of the official TypeScript clients, and prints what it got.
// Arguments: the package's folder, and the server as JSON: {url, token} or {command, args}.
import { createRequire } from "node:module";
import path from "node:path";

const [folder, server] = [process.argv[2], JSON.parse(process.argv[3])];
const load = createRequire(path.join(folder, "package.json"));
const modules = folder.endsWith("sdk")
  ? ["index", "stdio", "streamableHttp"].map((name) => `@modelcontextprotocol/sdk/client/${name}.js`)
  : ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"];
const { Client, StdioClientTransport, StreamableHTTPClientTransport } = Object.assign({}, ...modules.map(load));

const client = new Client({ name: "conformance", version: "1" });
await client.connect(
  server.url
    ? new StreamableHTTPClientTransport(new URL(server.url), {
        requestInit: { headers: { Authorization: `Bearer ${server.token}` } },
      })
    : new StdioClientTransport({ ...server, env: process.env }),
);
const got = {
  // After this, the client holds each reply to its tool's output schema.
  tools: (await client.listTools()).tools.map((tool) => tool.name),
  called: await client.callTool({ name: "get_sdk_reference", arguments: { section: "import" } }),
  refused: await client.callTool({ name: "search_workflows", arguments: {} }),
  prompt: await client.getPrompt({ name: "build_workflow", arguments: { goal: "Say hello" } }),
  resource: await client.readResource({ uri: "n8nwright://sdk/import" }),
  tooLarge: await client
    .callTool({ name: "validate_workflow", arguments: { code: "x".repeat(17 * 2 ** 20) } })
    .catch((error) => error.message),
};
console.log(JSON.stringify(got));
await client.close();
