"""The handlers of spec/tools/debugging.yaml."""
