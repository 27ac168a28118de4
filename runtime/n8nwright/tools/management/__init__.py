"""The runtime of the tools that are generated from n8n's OpenAPI document and spec/management.yaml."""
