// Print the code that n8n's SDK generates for each workflow and the graph that it parses back, or null on failure.
// node n8n_sdk.cjs WORKFLOW_SDK_DIRECTORY, with one workflow per line on stdin.
const { createInterface } = require('node:readline');

const sdk = require(process.argv[2]);

function callOrNull(callback) {
  try {
    return callback();
  } catch {
    return null;
  }
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const code = callOrNull(() => sdk.generateWorkflowCode(JSON.parse(line)));
  const graph = callOrNull(() => {
    const builder = sdk.parseWorkflowCodeToBuilder(code);
    builder.regenerateNodeIds();
    return builder.toJSON();
  });
  console.log(JSON.stringify({ code, graph }));
});
