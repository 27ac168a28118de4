// Print the errors that n8n-workflow reports for each workflow. Code is compiled but not executed.
// node n8n_library.cjs N8N_WORKFLOW_DIRECTORY, with one {workflow, descriptions} per line on stdin.
const { createRequire } = require('node:module');
const { createInterface } = require('node:readline');
const { Script } = require('node:vm');

const library = createRequire(`${process.argv[2]}/package.json`);
const { NodeHelpers, safeParseWorkflowStructure } = library('./dist/cjs/index.js');
const { extendSyntax } = library('./dist/cjs/extensions/expression-extension.js');
const compiler = new (library('@n8n/tournament').Tournament)();

function throwsError(callback) {
  try {
    callback();
    return false;
  } catch {
    return true;
  }
}

function collectStrings(value) {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(collectStrings) : [];
}

function listErrorKinds(node, description) {
  const { properties } = description;
  const parameters = NodeHelpers.getNodeParameters(properties, node.parameters ?? {}, true, false, node, description);
  const expressions = collectStrings(parameters).filter((text) => text.startsWith('='));
  const code = parameters.jsCode ?? parameters.functionCode;
  const resultsByKind = {
    parameters: NodeHelpers.getNodeParametersIssues(properties, { ...node, parameters }, description),
    expression: expressions.some((text) => throwsError(() => new Function(compiler.getExpressionCode(extendSyntax(text.slice(1)))[0]))),
    code: code && throwsError(() => new Script(`(async function () {${code.replace(/^=/, '')}\n})`)),
  };
  return Object.keys(resultsByKind).filter((kind) => resultsByKind[kind]);
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { workflow, descriptions } = JSON.parse(line);
  const errors = safeParseWorkflowStructure(workflow).success ? [] : [['structure', null]];
  workflow.nodes.forEach((node, index) => {
    if (!descriptions[index] || node.disabled) return;
    const isMalformed = throwsError(() => errors.push(...listErrorKinds(node, descriptions[index]).map((kind) => [kind, node.name])));
    if (isMalformed) errors.push(['shape', node.name]);
  });
  console.log(JSON.stringify(errors));
});
