// Shows tool results in the App, in a host page built on the official AppBridge, and prints what it observes as JSON.
// Usage: node canvas_host.mjs CONFIG.json
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const config = JSON.parse(readFileSync(process.argv[2], "utf8"));
const requireFrom = (name) => createRequire(join(config.packages[name], "package.json"));
const { chromium } = requireFrom("playwright")("playwright-core");
const { buildSync } = requireFrom("esbuild")("esbuild");
const { Client } = requireFrom("apps")("@modelcontextprotocol/client");
const { StdioClientTransport } = requireFrom("apps")("@modelcontextprotocol/client/stdio");

// The policy that the specification prescribes for a resource that declares no origin.
const DEFAULT_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";
const hostScript = buildSync({
  stdin: { contents: 'export * from "@modelcontextprotocol/ext-apps/app-bridge"', resolveDir: config.packages.apps },
  bundle: true,
  globalName: "apps",
  write: false,
}).outputFiles[0].text;

const client = new Client({ name: "canvas-host", version: "1" });
await client.connect(new StdioClientTransport({ command: config.command[0], args: config.command.slice(1), env: process.env }));
const { tools } = await client.listTools();
const browser = await chromium.launch({ executablePath: config.chromium, args: ["--disable-gpu", "--disable-quic"] });

async function mountApp({ tool, call, policy }) {
  const { contents } = await readResource({ uri: apps.getToolUiResourceUri(tool) });
  const iframe = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", width: 740 });
  document.body.append(iframe);
  const hostContext = { theme: "light", displayMode: "inline", availableDisplayModes: ["inline", "fullscreen"] };
  window.bridge = new apps.AppBridge(null, { name: "host", version: "1" }, { serverResources: {} }, { hostContext });
  bridge.onreadresource = (params) => readResource(params);
  bridge.onsizechange = ({ height }) => (iframe.height = height);
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: call.arguments });
    await bridge.sendToolResult(call.result);
  };
  await bridge.connect(new apps.PostMessageTransport(iframe.contentWindow, iframe.contentWindow));
  iframe.srcdoc = contents[0].text.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${policy}">`);
}

async function observeCall(call) {
  const page = await browser.newPage({ viewport: { width: 760, height: 540 } });
  const problems = [];
  page.on("request", (request) => problems.push(`request to ${request.url()}`));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  await page.exposeFunction("readResource", (params) => client.readResource(params));
  await page.addScriptTag({ content: hostScript });
  await page.evaluate(mountApp, { tool: tools.find(({ name }) => call.name.startsWith(name)), call, policy: DEFAULT_POLICY });

  const frame = page.frameLocator("iframe");
  const node = frame.locator(".node .body").nth(1);
  await node.click();
  const details = await frame.locator("#details").innerText();
  await page.screenshot({ path: join(config.screenshotDirectory, `${call.name}-light.png`) });
  await frame.locator("#close").click();
  const initialBox = await node.boundingBox();
  await page.mouse.move(initialBox.x + 20, initialBox.y + 40);
  await page.mouse.down();
  await page.mouse.move(initialBox.x + 70, initialBox.y + 70, { steps: 4 });
  await page.mouse.up();
  const pannedBox = await node.boundingBox();
  const isSelectedByDrag = await frame.locator("#details").isVisible();
  await frame.locator("#zoom-in").click();
  const zoomedBox = await node.boundingBox();
  await node.hover();
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, 50);
  await page.keyboard.up("Control");
  await page.evaluate(() => bridge.sendHostContextChange({ theme: "dark" }));
  await frame.locator("svg.dark").waitFor();
  await page.screenshot({ path: join(config.screenshotDirectory, `${call.name}-dark.png`) });
  const observation = {
    summary: await frame.locator("#summary").innerText(),
    details,
    panOffset: [pannedBox.x - initialBox.x, pannedBox.y - initialBox.y].map(Math.round),
    isSelectedByDrag,
    buttonZoom: zoomedBox.width / pannedBox.width,
    wheelZoom: (await node.boundingBox()).width / zoomedBox.width,
    imageCount: await frame.locator("img").count(),
    problems,
  };
  await page.evaluate(() => bridge.teardownResource({}));
  await page.close();
  return observation;
}

try {
  const observations = {};
  for (const call of config.calls) observations[call.name] = await observeCall(call);
  console.log(JSON.stringify(observations));
} finally {
  await browser.close();
  await client.close();
}
