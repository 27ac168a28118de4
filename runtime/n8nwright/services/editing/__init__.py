"""Use cases that create or change a workflow, with the checks that precede the save."""
