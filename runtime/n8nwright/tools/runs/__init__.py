"""The handlers of spec/tools/runs.yaml."""
