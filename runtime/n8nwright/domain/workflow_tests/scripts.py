"""Hold the JavaScript of the Code nodes in a test copy. Each script is preceded by its constant `config`."""

# Defines, by kind, the checks that the HTTP Request node makes before it sends. Each returns a message if it fails.
CHECK_REQUEST_SCRIPT = """
const checkJson = (value, name, checkParsed) => {
  let parsed;
  try { parsed = JSON.parse(value); } catch {
    const advice = value && typeof value === 'object' ? '. It takes JSON text: use JSON.stringify()' : '';
    return `The parameter ${name} is not valid JSON${advice}`;
  }
  return checkParsed(parsed, name);
};
const checkBody = (value, name) => value && ['number', 'boolean'].includes(typeof value)
  && `The parameter ${name} is a ${typeof value}, which cannot be sent as a body`;
const checkHeaderName = (value) => value && !/^[\\w!#$%&'*+.^`|~-]+$/.test(String(value).trim())
  && `Invalid header name '${value}'`;
const checkFormPart = (value, name) => value !== null && ['object', 'boolean'].includes(typeof value)
  && `A form-data value in ${name} is neither text nor a number: use JSON.stringify()`;
const requestChecks = {
  url: (value) => !(typeof value === 'string' && /^\\s*https?:\\/\\//.test(value)) && `Invalid URL '${value ?? ''}'`,
  jsonQuery: (value, name) => checkJson(value, name, (query) => query === null && `The parameter ${name} is null`),
  jsonHeaders: (value, name) => checkJson(value, name, (headers) => (
    Object.keys(headers ?? {}).map(checkHeaderName).find(Boolean))),
  jsonBody: (value, name) => typeof value !== 'object' && checkJson(value, name, checkBody),
  rawBody: checkBody,
  headerName: checkHeaderName,
  formPart: checkFormPart,
  formPartOrList: (value, name) => [value].flat().map((part) => checkFormPart(part, name)).find(Boolean),
  // An item without any file may come from a mock that only omits it. A recording omits none.
  file: (value, _, {binary = {}}) => value && typeof value === 'string' && !binary[value]
    && (testCase.isStrict || Object.keys(binary).length > 0) && `The item has no file in the field '${value}'`,
};
"""

# Defines `checksums`: for each input item, the CRC-32 of its text files by field. n8n stores a file outside the
# execution, so only a node can read it. Other formats contain time stamps. The limit bounds the load on n8n.
CHECKSUM_SCRIPT = """
const checksums = [];
let remainingBytes = 1e6;
for (const [index, {binary}] of $input.all().entries()) {
  checksums.push({});
  for (const [field, file] of Object.entries(binary ?? {})) {
    const size = file.id ? file.bytes : String(file.data).length * 0.75;
    if (!/^text\\/(?!calendar)|[/+](json|xml)$/.test(file.mimeType) || !(size <= remainingBytes)) continue;
    remainingBytes -= size;
    // n8n may have pruned a recorded file.
    const content = await this.helpers.getBinaryDataBuffer(index, field).catch(() => undefined);
    let crc = -1;
    for (const byte of content ?? []) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = crc >>> 1 ^ (crc & 1) * 0xedb88320;
    }
    if (content) checksums[index][field] = (~crc >>> 0).toString(16).padStart(8, '0');
  }
}
"""

# Returns the items of one run of a mocked node. An item's `index` selects the output of the Switch node that follows:
# `config.outputCount` leads to a Stop and Error node, and -1 to no output. The last item is on no output. It lists the
# input items for which nothing would be sent, and the `checksums`. `testCase` and `originals` are also defined.
MOCK_SCRIPT = """
const runs = JSON.parse(testCase.mocks[config.key] ?? '[]');
const evaluated = $input.all().map((item) => item.json);
const inputs = evaluated.map(({[config.valuesField]: values, ...json}, item) => originals?.[item].json ?? json);
const flatten = (run) => run.outputs.flatMap((items, index) => items.map((item, position) => (
  {pairedItem: Math.min(position, inputs.length - 1), ...item, index})));
const listPairs = ({pairedItem}) => [pairedItem].flat().map((pair) => pair?.item ?? pair);

function findFailure(item) {
  const values = item.json[config.valuesField];
  if (!values) return String(item.json.error);
  return config.checks.map(({kind, name, key, value = values[key]}) => requestChecks[kind](value, name, item))
    .find(Boolean);
}

// Looks up the output of each input item in the recorded runs, starting with the current one.
function matchRecordedInputs() {
  const outputsByInput = new Map();
  for (const run of [...runs.slice($runIndex), ...runs.slice(0, $runIndex)]) {
    if (!run.inputs || run.error !== undefined) continue;
    const outputs = run.inputs.map(() => []), items = run.outputs.flatMap((list, index) => (
      list.map((item) => ({...item, index}))));
    if (items.some((item) => listPairs(item).length !== 1 || !outputs[listPairs(item)[0]])) continue;
    for (const item of items) outputs[listPairs(item)[0]].push(item);
    run.inputs.forEach((json, item) => {
      const key = JSON.stringify(json);
      outputsByInput.set(key, [...outputsByInput.get(key) ?? [], outputs[item]]);
    });
  }
  const matches = inputs.map((json) => outputsByInput.get(JSON.stringify(json))?.shift());
  if (matches.includes(undefined)) return undefined;
  return matches.flatMap((items, pairedItem) => items.map((item) => ({...item, pairedItem})));
}

// Returns what a node that outputs its written row would output for the input item at `index`.
function buildRow(index) {
  const {isAutoMapped, constants, valueKeys} = config.row, values = evaluated[index][config.valuesField] ?? {};
  const columns = Object.entries(valueKeys).map(([name, key]) => [name, values[key] ?? null]);
  return {...(isAutoMapped && inputs[index]), ...Object.fromEntries(columns), ...constants};
}

const failures = $input.all().map(findFailure);
// A node that stops at a failure has sent the items before it.
const stopIndex = config.errorIndex === null && failures.some(Boolean) ? failures.findIndex(Boolean) : Infinity;
const unsentIndexes = [...failures.keys()].filter((index) => failures[index] || index > stopIndex);
const summary = {json: {unsentIndexes, ...(config.sendsFiles && {checksums})}, index: -1, pairedItem: 0};
const stop = (message, isUncovered) => (
  [{json: {message, isUncovered}, index: config.outputCount, pairedItem: 0}, summary]);
let run = runs[$runIndex], items;
if (JSON.stringify(run?.inputs) !== JSON.stringify(inputs)) items = matchRecordedInputs();
if (stopIndex < Infinity) return stop(failures[stopIndex]);
if (items) {
  run = {};
} else {
  const isCovered = run && (run.inputs ?? inputs).length === inputs.length;
  if (testCase.isStrict && !isCovered && !failures.every(Boolean)) return stop('The node has no recording', true);
  run ??= runs.at(-1) ?? {outputs: [[{json: {}}]], isPerItem: true};
  items = run.isPerItem
    ? inputs.flatMap((_, pairedItem) => flatten(run).map((item) => ({...item, pairedItem})))
    : flatten(run);
  if (config.row && !runs.length) items = items.map((item, index) => ({...item, json: buildRow(index)}));
  if (run.inputs) items = items.filter((item) => listPairs(item).some((pair) => pair < inputs.length));
}
if (run.error !== undefined && config.errorIndex === null) return stop(run.error);
items = items.filter((item) => item.index < config.outputCount && !failures[listPairs(item)[0]]);
failures.forEach((failure, pairedItem) => {
  const error = failure ?? run.error;
  // n8n adds the fields of the input item to an item on the error output.
  const json = {...(config.errorIndex ? inputs[pairedItem] : {}), error};
  if (error !== undefined) items.push({json, pairedItem, index: config.errorIndex});
});
if (failures.some(Boolean)) items.sort((first, second) => listPairs(first)[0] - listPairs(second)[0]);
return [...items, summary];
"""

# Returns the items of a trigger. It restores the static data, which n8n would carry over from the previous case.
TRIGGER_SCRIPT = """
if (config.staticData) {
  const staticData = $getWorkflowStaticData('global');
  for (const key of Object.keys(staticData)) delete staticData[key];
  Object.assign(staticData, config.staticData);
}
const outputs = JSON.parse(testCase.trigger) ?? [[{json: $input.first().json[config.valuesField] ?? {}}]];
return outputs.flatMap((items, index) => items.map((item) => ({...item, pairedItem: 0, index})));
"""

# Returns the input of a sub-workflow. An Execute Workflow node applies its input mapping only to a stored workflow.
INPUT_MAPPING_SCRIPT = """
const getType = (value) => Array.isArray(value) ? 'array' : typeof value;
function convertValue({id, type}, value) {
  if (value === null || value === undefined || !type || getType(value) === type) return value;
  if (type === 'string' && !config.convertsToString) return value;
  if (config.convertsTypes) {
    if (type === 'string') return typeof value === 'object' ? JSON.stringify(value) : String(value);
    if (type === 'number' && !Number.isNaN(Number(value))) return Number(value);
    if (type === 'boolean' && /^(true|false|0|1)$/i.test(value)) return /^(true|1)$/i.test(value);
    try { if (getType(JSON.parse(value)) === type) return JSON.parse(value); } catch {}
  }
  throw new Error(`Invalid input for '${id}', which expects the type ${type} and got ${getType(value)}`);
}
return $input.all().map(({json: {[config.valuesField]: values, ...json}, binary}, pairedItem) => {
  for (const [id, value] of Object.entries(values)) {
    json[id] = convertValue(config.schema.find((field) => field.id === id) ?? {}, value);
  }
  for (const field of config.schema) if (field.removed) delete json[field.displayName];
  return {json, ...(binary && {binary}), pairedItem};
});
"""
