"""The handlers of spec/tools/workflows.yaml."""
