"""The local search index of an instance's workflows."""
