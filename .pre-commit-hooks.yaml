- id: n8nwright-check
  name: Check n8n workflows
  description: Validate the workflow files in the directories given as args. It needs no n8n.
  entry: n8nwright check
  language: python
  args: [.]
  pass_filenames: false
  files: \.(json|js|mjs|ts|toml)$
