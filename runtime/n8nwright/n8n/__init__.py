"""The client for n8n's APIs. No other package sends requests to n8n."""
