"""Commands that operate on workflow files and on the workflows of an instance."""
