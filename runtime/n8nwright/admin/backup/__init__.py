"""Export an instance to a directory of files, and apply such a directory to an instance."""
