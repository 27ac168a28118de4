"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

# n8nwright.codegen.removals describes the fields.
MAJOR_VERSION = 3
REMOVED_TYPES: dict[str, dict[str, Any]] = {
    "n8n-nodes-base.function": {"replacements": ["n8n-nodes-base.code"], "advice": "", "read_only_since": "2.44.0"},
    "n8n-nodes-base.functionItem": {"replacements": ["n8n-nodes-base.code"], "advice": "", "read_only_since": "2.44.0"},
    "n8n-nodes-base.aiTransform": {"replacements": ["n8n-nodes-base.code"], "advice": "", "read_only_since": None},
    "n8n-nodes-base.itemLists": {
        "replacements": [
            "n8n-nodes-base.splitOut",
            "n8n-nodes-base.aggregate",
            "n8n-nodes-base.sort",
            "n8n-nodes-base.limit",
            "n8n-nodes-base.removeDuplicates",
            "n8n-nodes-base.summarize",
        ],
        "advice": "",
        "read_only_since": None,
    },
    "n8n-nodes-base.cron": {"replacements": ["n8n-nodes-base.scheduleTrigger"], "advice": "", "read_only_since": None},
    "n8n-nodes-base.interval": {
        "replacements": ["n8n-nodes-base.scheduleTrigger"],
        "advice": "",
        "read_only_since": None,
    },
    "n8n-nodes-base.htmlExtract": {"replacements": ["n8n-nodes-base.html"], "advice": "", "read_only_since": None},
    "n8n-nodes-base.iCal": {"replacements": ["n8n-nodes-base.convertToFile"], "advice": "", "read_only_since": None},
    "n8n-nodes-base.moveBinaryData": {
        "replacements": ["n8n-nodes-base.convertToFile", "n8n-nodes-base.extractFromFile"],
        "advice": "",
        "read_only_since": None,
    },
    "n8n-nodes-base.readBinaryFile": {
        "replacements": ["n8n-nodes-base.readWriteFile"],
        "advice": "",
        "read_only_since": None,
    },
    "n8n-nodes-base.readBinaryFiles": {
        "replacements": ["n8n-nodes-base.readWriteFile"],
        "advice": "",
        "read_only_since": None,
    },
    "n8n-nodes-base.writeBinaryFile": {
        "replacements": ["n8n-nodes-base.readWriteFile"],
        "advice": "",
        "read_only_since": None,
    },
    "n8n-nodes-base.readPDF": {
        "replacements": ["n8n-nodes-base.extractFromFile"],
        "advice": "",
        "read_only_since": None,
    },
    "n8n-nodes-base.workflowTrigger": {
        "replacements": ["n8n-nodes-base.n8nTrigger"],
        "advice": "",
        "read_only_since": None,
    },
    "n8n-nodes-base.openAi": {
        "replacements": ["@n8n/n8n-nodes-langchain.openAi"],
        "advice": "",
        "read_only_since": None,
    },
    "n8n-nodes-base.orbit": {"replacements": [], "advice": "It has no replacement.", "read_only_since": None},
    "@n8n/n8n-nodes-langchain.openAiAssistant": {
        "replacements": ["@n8n/n8n-nodes-langchain.openAi"],
        "advice": "",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.lmOpenAi": {
        "replacements": ["@n8n/n8n-nodes-langchain.lmChatOpenAi"],
        "advice": "Choose a chat model.",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.toolHttpRequest": {
        "replacements": ["n8n-nodes-base.httpRequestTool"],
        "advice": "",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.toolSerpApi": {
        "replacements": ["n8n-nodes-base.httpRequestTool"],
        "advice": "That gives the model the whole search response. upgradeNodes keeps the excerpt that this tool gives.",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.manualChatTrigger": {
        "replacements": ["@n8n/n8n-nodes-langchain.chatTrigger"],
        "advice": "",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.memoryChatRetriever": {
        "replacements": ["@n8n/n8n-nodes-langchain.memoryManager"],
        "advice": "",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.documentBinaryInputLoader": {
        "replacements": ["@n8n/n8n-nodes-langchain.documentDefaultDataLoader"],
        "advice": "",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.documentJsonInputLoader": {
        "replacements": ["@n8n/n8n-nodes-langchain.documentDefaultDataLoader"],
        "advice": "",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.documentGithubLoader": {
        "replacements": ["@n8n/n8n-nodes-langchain.documentDefaultDataLoader"],
        "advice": "Fetch the files with a GitHub node first.",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.vectorStoreInMemoryInsert": {
        "replacements": ["@n8n/n8n-nodes-langchain.vectorStoreInMemory"],
        "advice": "",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.vectorStoreInMemoryLoad": {
        "replacements": ["@n8n/n8n-nodes-langchain.vectorStoreInMemory"],
        "advice": "",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.vectorStorePineconeInsert": {
        "replacements": ["@n8n/n8n-nodes-langchain.vectorStorePinecone"],
        "advice": "",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.vectorStorePineconeLoad": {
        "replacements": ["@n8n/n8n-nodes-langchain.vectorStorePinecone"],
        "advice": "",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.vectorStoreSupabaseInsert": {
        "replacements": ["@n8n/n8n-nodes-langchain.vectorStoreSupabase"],
        "advice": "",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.vectorStoreSupabaseLoad": {
        "replacements": ["@n8n/n8n-nodes-langchain.vectorStoreSupabase"],
        "advice": "",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.memoryMotorhead": {
        "replacements": [],
        "advice": "Use another chat memory.",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.memoryZep": {
        "replacements": [],
        "advice": "Use another chat memory.",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.vectorStoreZep": {
        "replacements": [],
        "advice": "Use another vector store.",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.vectorStoreZepInsert": {
        "replacements": [],
        "advice": "Use another vector store.",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.vectorStoreZepLoad": {
        "replacements": [],
        "advice": "Use another vector store.",
        "read_only_since": None,
    },
    "@n8n/n8n-nodes-langchain.code": {
        "replacements": [],
        "advice": "It has no replacement.",
        "read_only_since": "2.44.0",
    },
}
REMOVED_VERSIONS: dict[str, dict[str, Any]] = {
    "@n8n/n8n-nodes-langchain.agent": {
        "below": 2,
        "advice": "Use typeVersion 2 or later, which has only the Tools mode.",
    },
    "n8n-nodes-base.editImage": {
        "below": 2,
        "advice": "Use typeVersion 2, which n8n has from 2.46, and compare the images.",
    },
}
REMOVED_OPTIONS: dict[str, dict[str, Any]] = {
    "n8n-nodes-base.executeWorkflow": {
        "parameter": "source",
        "values": ["localFile", "url"],
        "advice": "Import the sub-workflow, and use the source 'database'.",
    }
}
REMOVED_VARIABLES: dict[str, dict[str, Any]] = {
    "$getPairedItem": {"node_types": [], "advice": "Use $('Node').item or $('Node').itemMatching(index)."},
    "$evaluateExpression": {
        "node_types": ["n8n-nodes-base.code"],
        "advice": "Write the expression as JavaScript, or evaluate it in an Edit Fields node.",
    },
}
BEHAVIOR_CHANGES: list[dict[str, Any]] = [
    {
        "node_types": ["n8n-nodes-base.gmailTrigger"],
        "below": 1.4,
        "setting": None,
        "effect": "it runs as typeVersion 1.4, which by default reads 10 mails per poll and skips drafts, sent and scheduled mail",
    },
    {
        "node_types": [
            "n8n-nodes-base.if",
            "n8n-nodes-base.switch",
            "n8n-nodes-base.compareDatasets",
            "n8n-nodes-base.splitInBatches",
        ],
        "below": None,
        "setting": "alwaysOutputData",
        "effect": "alwaysOutputData adds its item only if all outputs are empty",
    },
]
