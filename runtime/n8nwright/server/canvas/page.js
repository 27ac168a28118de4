// The view side of MCP Apps (2026-01-26). Text from a workflow is only ever assigned to `textContent`.
const MAX_SCALE = 3;
const MIN_LEGIBLE_SCALE = 0.5;
const FOCUS_SCALE = 0.75;
const DRAG_THRESHOLD_PIXELS = 4;
const ARROW_KEY_OFFSETS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

const getElement = (id) => document.getElementById(id);
const viewport = getElement("viewport");
const pendingRequests = new Map();
const pointers = new Map();
const hostContext = {};
// The center of the viewport in canvas coordinates, and the pixels per canvas unit.
const camera = { x: 0, y: 0, scale: 1 };
let lastRequestId = 0;
let toolArguments = {};
let dragDistance = 0;
let scene, svg, bounds;

function sendMessage(message) {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

function sendRequest(method, params) {
  return new Promise((resolve, reject) => {
    pendingRequests.set(++lastRequestId, { resolve, reject });
    sendMessage({ id: lastRequestId, method, params });
  });
}

function handleMessage({ id, method, params, result, error }) {
  if (!method) {
    pendingRequests.get(id)?.[error ? "reject" : "resolve"](error ?? result);
    pendingRequests.delete(id);
  } else if (id !== undefined) {
    const isSupported = method === "ping" || method === "ui/resource-teardown";
    sendMessage(isSupported ? { id, result: {} } : { id, error: { code: -32601, message: `No method ${method}.` } });
  } else if (method === "ui/notifications/tool-input") {
    toolArguments = params.arguments ?? {};
  } else if (method === "ui/notifications/tool-result") {
    showResult(params).catch((cause) => showStatus(`The picture cannot be loaded. ${cause.message}`));
  } else if (method === "ui/notifications/tool-cancelled") {
    showStatus("The call was cancelled.");
  } else if (method === "ui/notifications/host-context-changed") {
    applyHostContext(params);
  }
}

function showStatus(message) {
  getElement("summary").textContent = message;
}

function getSceneParameters(reply) {
  if (reply.executionId) return { executionId: reply.executionId };
  if (reply.dryRun) {
    return { diff: JSON.stringify(reply.diff), fromVersionId: toolArguments.target === "published" && "published" };
  }
  return {
    fromVersionId: reply.fromVersionId ?? reply.previousActiveVersionId ?? reply.previousVersionId,
    toVersionId: reply.toVersionId ?? reply.activeVersionId,
  };
}

function buildSceneQuery(reply) {
  const parameters = { workflowId: reply.workflowId ?? toolArguments.workflowId, ...getSceneParameters(reply) };
  return new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
}

async function showResult(result) {
  if (result.isError) return showStatus("The call failed, so there is no picture.");
  const reply = result.structuredContent ?? JSON.parse(result.content[0].text);
  // Part of a diff would be a misleading picture.
  const hasCompleteDiff = reply.diff && !/diff|; and \d+ more/.test(reply.truncated ?? "");
  if (reply.dryRun && !hasCompleteDiff) return showStatus("Dry run: nothing was saved.");
  const { contents } = await sendRequest("resources/read", { uri: `n8nwright://canvas?${buildSceneQuery(reply)}` });
  scene = JSON.parse(contents[0].text);
  for (const id of ["title", "summary", "error"]) getElement(id).textContent = scene[id];
  svg = document.importNode(new DOMParser().parseFromString(scene.svg, "image/svg+xml").documentElement, true);
  const [x, y, width, height] = svg.getAttribute("viewBox").split(" ").map(Number);
  bounds = { x, y, width, height };
  svg.querySelector("title").remove();
  for (const node of svg.querySelectorAll(".node")) {
    node.setAttribute("tabindex", "0");
    node.setAttribute("role", "button");
  }
  viewport.replaceChildren(svg);
  getElement("content").hidden = getElement("controls").hidden = false;
  applyHostContext({});
  selectNode(null);
  setInitialCamera();
}

function applyHostContext(changes) {
  const { theme, displayMode, availableDisplayModes } = Object.assign(hostContext, changes);
  document.documentElement.style.colorScheme = theme ?? "";
  svg?.setAttribute("class", `canvas ${theme ?? "auto"}`);
  document.body.classList.toggle("fullscreen", displayMode === "fullscreen");
  getElement("fullscreen").hidden = !availableDisplayModes?.includes("fullscreen");
}

function getFitScale() {
  return Math.min(1, viewport.clientWidth / bounds.width, viewport.clientHeight / bounds.height) || 1;
}

function moveCamera(changes) {
  if (!svg) return;
  const { x, y, scale } = Object.assign(camera, changes);
  const [width, height] = [viewport.clientWidth / scale, viewport.clientHeight / scale];
  svg.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
}

function centerCamera({ x, y, width, height }, scale) {
  moveCamera({ x: x + width / 2, y: y + height / 2, scale });
}

// Shows the whole workflow, unless that makes the failed or changed node illegible.
function setInitialCamera() {
  const target = svg.querySelector(".node.failed") ?? svg.querySelector(".node:is(.added, .changed, .removed)");
  if (target && getFitScale() < MIN_LEGIBLE_SCALE) centerCamera(target.getBBox(), FOCUS_SCALE);
  else centerCamera(bounds, getFitScale());
}

function panCamera(deltaX, deltaY) {
  moveCamera({ x: camera.x - deltaX / camera.scale, y: camera.y - deltaY / camera.scale });
}

// Keeps the canvas point under `pointer` fixed, or else the center.
function zoomCamera(factor, pointer) {
  const scale = Math.min(MAX_SCALE, Math.max(getFitScale() / 2, camera.scale * factor));
  const { left, top, width, height } = viewport.getBoundingClientRect();
  const [offsetX, offsetY] = pointer ? [pointer.clientX - left - width / 2, pointer.clientY - top - height / 2] : [0, 0];
  const ratio = 1 / camera.scale - 1 / scale;
  moveCamera({ x: camera.x + offsetX * ratio, y: camera.y + offsetY * ratio, scale });
}

function createTextElement(tag, textContent) {
  return Object.assign(document.createElement(tag), { textContent });
}

function selectNode(group) {
  svg.querySelector(".selected")?.classList.remove("selected");
  getElement("details").hidden = !group;
  if (!group) return;
  group.classList.add("selected");
  const { name, summary, sections } = scene.nodes[group.dataset.node];
  getElement("node-name").textContent = name;
  getElement("node-summary").textContent = summary;
  getElement("sections").replaceChildren(
    ...Object.entries(sections).flatMap(([title, text]) => [createTextElement("h3", title), createTextElement("pre", text)]),
  );
  const overlap = group.getBoundingClientRect().right + 16 - getElement("details").getBoundingClientRect().left;
  if (overlap > 0 && group.matches(".node")) panCamera(-overlap, 0);
}

function handlePointerMove(event) {
  const previous = pointers.get(event.pointerId);
  if (!previous) return;
  pointers.set(event.pointerId, event);
  const [deltaX, deltaY] = [event.clientX - previous.clientX, event.clientY - previous.clientY];
  dragDistance += Math.hypot(deltaX, deltaY);
  if (dragDistance > DRAG_THRESHOLD_PIXELS) viewport.setPointerCapture(event.pointerId);
  const other = [...pointers.values()].find((pointer) => pointer !== event);
  if (!other) return panCamera(deltaX, deltaY);
  const getDistance = (pointer) => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) || 1;
  zoomCamera(getDistance(event) / getDistance(previous), other);
}

// Inline, a plain wheel event must scroll the chat. A touchpad's pinch sets `ctrlKey`.
function handleWheel(event) {
  const isActive = hostContext.displayMode === "fullscreen" || viewport.matches(":focus-within");
  if (!(event.ctrlKey || event.metaKey || isActive)) return;
  event.preventDefault();
  zoomCamera(Math.exp(-Math.max(-50, Math.min(50, event.deltaY)) / 200), event);
}

function handleKey(event) {
  if (event.key in ARROW_KEY_OFFSETS) panCamera(...ARROW_KEY_OFFSETS[event.key]);
  else if (event.key === "Enter" || event.key === " ") selectNode(event.target.closest("[data-node]"));
  else if (event.key === "Escape") selectNode(null);
  else return;
  event.preventDefault();
}

async function toggleFullscreen() {
  const mode = hostContext.displayMode === "fullscreen" ? "inline" : "fullscreen";
  applyHostContext({ displayMode: (await sendRequest("ui/request-display-mode", { mode })).mode });
}

addEventListener("message", ({ source, data }) => source === parent && data?.jsonrpc === "2.0" && handleMessage(data));
viewport.addEventListener("pointerdown", (event) => {
  pointers.set(event.pointerId, event);
  dragDistance = 0;
});
viewport.addEventListener("pointermove", handlePointerMove);
for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
  viewport.addEventListener(type, (event) => pointers.delete(event.pointerId));
}
viewport.addEventListener("click", ({ target }) => {
  if (dragDistance <= DRAG_THRESHOLD_PIXELS) selectNode(target.closest("[data-node]"));
});
viewport.addEventListener("wheel", handleWheel, { passive: false });
viewport.addEventListener("keydown", handleKey);
getElement("zoom-in").addEventListener("click", () => zoomCamera(1.4));
getElement("zoom-out").addEventListener("click", () => zoomCamera(1 / 1.4));
getElement("fit").addEventListener("click", () => centerCamera(bounds, getFitScale()));
getElement("fullscreen").addEventListener("click", toggleFullscreen);
getElement("close").addEventListener("click", () => selectNode(null));

const initialization = await sendRequest("ui/initialize", {
  protocolVersion: "2026-01-26",
  appInfo: { name: "n8nwright canvas", version: document.documentElement.dataset.version },
  appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
});
applyHostContext(initialization.hostContext);
sendMessage({ method: "ui/notifications/initialized" });
new ResizeObserver(() => {
  moveCamera({});
  sendMessage({ method: "ui/notifications/size-changed", params: { height: Math.ceil(document.body.scrollHeight) } });
}).observe(document.body);
