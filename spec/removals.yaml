# What n8n 3 removes or changes, from https://docs.n8n.io/changelog/v30-breaking-changes. n8n 3's node descriptions still
# list the removed versions, so a node catalog cannot reveal this. codegen/n8nwright/codegen/removals.py describes the fields.
majorVersion: 3

types:
  n8n-nodes-base.function: {replacements: [n8n-nodes-base.code], readOnlySince: 2.44.0}
  n8n-nodes-base.functionItem: {replacements: [n8n-nodes-base.code], readOnlySince: 2.44.0}
  n8n-nodes-base.aiTransform: {replacements: [n8n-nodes-base.code]}
  n8n-nodes-base.itemLists:
    replacements:
      - n8n-nodes-base.splitOut
      - n8n-nodes-base.aggregate
      - n8n-nodes-base.sort
      - n8n-nodes-base.limit
      - n8n-nodes-base.removeDuplicates
      - n8n-nodes-base.summarize
  n8n-nodes-base.cron: {replacements: [n8n-nodes-base.scheduleTrigger]}
  n8n-nodes-base.interval: {replacements: [n8n-nodes-base.scheduleTrigger]}
  n8n-nodes-base.htmlExtract: {replacements: [n8n-nodes-base.html]}
  n8n-nodes-base.iCal: {replacements: [n8n-nodes-base.convertToFile]}
  n8n-nodes-base.moveBinaryData: {replacements: [n8n-nodes-base.convertToFile, n8n-nodes-base.extractFromFile]}
  n8n-nodes-base.readBinaryFile: {replacements: [n8n-nodes-base.readWriteFile]}
  n8n-nodes-base.readBinaryFiles: {replacements: [n8n-nodes-base.readWriteFile]}
  n8n-nodes-base.writeBinaryFile: {replacements: [n8n-nodes-base.readWriteFile]}
  n8n-nodes-base.readPDF: {replacements: [n8n-nodes-base.extractFromFile]}
  n8n-nodes-base.workflowTrigger: {replacements: [n8n-nodes-base.n8nTrigger]}
  n8n-nodes-base.openAi: {replacements: ["@n8n/n8n-nodes-langchain.openAi"]}
  n8n-nodes-base.orbit: {advice: It has no replacement.}
  "@n8n/n8n-nodes-langchain.openAiAssistant": {replacements: ["@n8n/n8n-nodes-langchain.openAi"]}
  "@n8n/n8n-nodes-langchain.lmOpenAi": {replacements: ["@n8n/n8n-nodes-langchain.lmChatOpenAi"], advice: Choose a chat model.}
  "@n8n/n8n-nodes-langchain.toolHttpRequest": {replacements: [n8n-nodes-base.httpRequestTool]}
  "@n8n/n8n-nodes-langchain.toolSerpApi":
    replacements: [n8n-nodes-base.httpRequestTool]
    advice: That gives the model the whole search response. upgradeNodes keeps the excerpt that this tool gives.
  "@n8n/n8n-nodes-langchain.manualChatTrigger": {replacements: ["@n8n/n8n-nodes-langchain.chatTrigger"]}
  "@n8n/n8n-nodes-langchain.memoryChatRetriever": {replacements: ["@n8n/n8n-nodes-langchain.memoryManager"]}
  "@n8n/n8n-nodes-langchain.documentBinaryInputLoader": {replacements: ["@n8n/n8n-nodes-langchain.documentDefaultDataLoader"]}
  "@n8n/n8n-nodes-langchain.documentJsonInputLoader": {replacements: ["@n8n/n8n-nodes-langchain.documentDefaultDataLoader"]}
  "@n8n/n8n-nodes-langchain.documentGithubLoader":
    replacements: ["@n8n/n8n-nodes-langchain.documentDefaultDataLoader"]
    advice: Fetch the files with a GitHub node first.
  "@n8n/n8n-nodes-langchain.vectorStoreInMemoryInsert": {replacements: ["@n8n/n8n-nodes-langchain.vectorStoreInMemory"]}
  "@n8n/n8n-nodes-langchain.vectorStoreInMemoryLoad": {replacements: ["@n8n/n8n-nodes-langchain.vectorStoreInMemory"]}
  "@n8n/n8n-nodes-langchain.vectorStorePineconeInsert": {replacements: ["@n8n/n8n-nodes-langchain.vectorStorePinecone"]}
  "@n8n/n8n-nodes-langchain.vectorStorePineconeLoad": {replacements: ["@n8n/n8n-nodes-langchain.vectorStorePinecone"]}
  "@n8n/n8n-nodes-langchain.vectorStoreSupabaseInsert": {replacements: ["@n8n/n8n-nodes-langchain.vectorStoreSupabase"]}
  "@n8n/n8n-nodes-langchain.vectorStoreSupabaseLoad": {replacements: ["@n8n/n8n-nodes-langchain.vectorStoreSupabase"]}
  "@n8n/n8n-nodes-langchain.memoryMotorhead": {advice: Use another chat memory.}
  "@n8n/n8n-nodes-langchain.memoryZep": {advice: Use another chat memory.}
  "@n8n/n8n-nodes-langchain.vectorStoreZep": {advice: Use another vector store.}
  "@n8n/n8n-nodes-langchain.vectorStoreZepInsert": {advice: Use another vector store.}
  "@n8n/n8n-nodes-langchain.vectorStoreZepLoad": {advice: Use another vector store.}
  "@n8n/n8n-nodes-langchain.code": {advice: It has no replacement., readOnlySince: 2.44.0}

versions:
  "@n8n/n8n-nodes-langchain.agent": {below: 2, advice: "Use typeVersion 2 or later, which has only the Tools mode."}
  n8n-nodes-base.editImage: {below: 2, advice: "Use typeVersion 2, which n8n has from 2.46, and compare the images."}

options:
  n8n-nodes-base.executeWorkflow:
    parameter: source
    values: [localFile, url]
    advice: Import the sub-workflow, and use the source 'database'.

variables:
  $getPairedItem: {advice: "Use $('Node').item or $('Node').itemMatching(index)."}
  $evaluateExpression:
    nodeTypes: [n8n-nodes-base.code]
    advice: Write the expression as JavaScript, or evaluate it in an Edit Fields node.

changes:
  - nodeTypes: [n8n-nodes-base.gmailTrigger]
    below: 1.4
    effect: it runs as typeVersion 1.4, which by default reads 10 mails per poll and skips drafts, sent and scheduled mail
  - nodeTypes: [n8n-nodes-base.if, n8n-nodes-base.switch, n8n-nodes-base.compareDatasets, n8n-nodes-base.splitInBatches]
    setting: alwaysOutputData
    effect: alwaysOutputData adds its item only if all outputs are empty
