"""The production URLs of webhook, form and chat triggers."""
