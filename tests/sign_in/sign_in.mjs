// Signs each user in through the consent page in Chromium with an official TypeScript client, and prints the results.
// The argument is the path of a JSON file with the settings. The client runs discovery, registration and PKCE itself.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import path from "node:path";

const config = JSON.parse(readFileSync(process.argv[2], "utf8"));
const requireFrom = (directory) => createRequire(path.join(directory, "package.json"));
const { chromium } = requireFrom(config.playwrightDirectory)("playwright-core");
const { Client, StreamableHTTPClientTransport, UnauthorizedError } = Object.assign(
  {},
  ...config.clientModules.map(requireFrom(config.clientDirectory)),
);

const callbackServer = createServer((_, response) => response.end("Signed in")).listen(0, "127.0.0.1");
await once(callbackServer, "listening");
const redirectUrl = `http://127.0.0.1:${callbackServer.address().port}/callback`;
const browser = await chromium.launch({ executablePath: config.chromium, args: ["--disable-gpu", "--disable-quic"] });

function createAuthProvider(stored) {
  return {
    redirectUrl,
    clientMetadata: {
      client_name: "TypeScript client",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      token_endpoint_auth_method: "none",
    },
    clientInformation: () => stored.client,
    saveClientInformation: (client) => void (stored.client = client),
    tokens: () => stored.tokens,
    saveTokens: (tokens) => void (stored.tokens = tokens),
    codeVerifier: () => stored.codeVerifier,
    saveCodeVerifier: (codeVerifier) => void (stored.codeVerifier = codeVerifier),
    redirectToAuthorization: (url) => void (stored.authorizationUrl = url.href),
  };
}

async function signIn(user, stored, createTransport) {
  const transport = createTransport();
  await new Client({ name: "sign-in", version: "1" }).connect(transport).catch((error) => {
    if (!(error instanceof UnauthorizedError)) throw error;
  });
  const page = await browser.newPage({ colorScheme: user.colorScheme, viewport: { width: 760, height: 800 } });
  await page.goto(stored.authorizationUrl);
  const consentText = await page.innerText("main");
  await page.getByLabel("Your n8n API key").fill(user.apiKey);
  await page.getByLabel(user.access).check();
  await page.screenshot({ path: path.join(config.screenshotDirectory, `consent-${user.colorScheme}.png`) });
  await page.getByRole("button", { name: "Allow" }).click();
  await page.waitForURL(`${redirectUrl}?*`);
  await transport.finishAuth(new URL(page.url()).searchParams.get("code"));
  return consentText;
}

async function fillCredentialForm(user, url) {
  const page = await browser.newPage();
  await page.goto(url);
  await page.locator("input[type=email]").fill(user.email);
  await page.locator("input[type=password]").fill(user.password);
  await page.keyboard.press("Enter");
  const dialog = page.locator("[data-test-id=editCredential-modal]");
  await dialog.locator("input[type=password]").first().fill(config.credentialSecret);
  await page.screenshot({ path: path.join(config.screenshotDirectory, "credential-form.png") });
  const response = page.waitForResponse((response) => response.request().method() === "PATCH");
  await dialog.getByRole("button", { name: "Save" }).click();
  return (await response).status();
}

const results = [];
for (const user of config.users) {
  const stored = {};
  const authProvider = createAuthProvider(stored);
  const createTransport = () => new StreamableHTTPClientTransport(new URL(config.url), { authProvider });
  const consentText = await signIn(user, stored, createTransport);
  const client = new Client({ name: "sign-in", version: "1" });
  await client.connect(createTransport());
  const tools = (await client.listTools()).tools.map((tool) => tool.name);
  // An invalid access token makes the client use its refresh token.
  const firstRefreshToken = stored.tokens.refresh_token;
  stored.tokens.access_token = "invalid";
  const search = await client.callTool({ name: "search_workflows", arguments: { query: config.query } });
  const creation = await client.callTool({
    name: "create_credential",
    arguments: { type: "httpBearerAuth", name: config.query },
  });
  results.push({
    consentText,
    tools,
    workflowIds: search.structuredContent.data.map((workflow) => workflow.id),
    isRefreshTokenRotated: stored.tokens.refresh_token !== firstRefreshToken,
    credentialSaveStatus: creation.isError ? null : await fillCredentialForm(user, creation.structuredContent.url),
  });
  await client.close();
}
console.log(JSON.stringify(results));
await browser.close();
callbackServer.close();
