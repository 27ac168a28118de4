"""The handlers of spec/tools/building.yaml."""
