"""Generate the code in generated/ and the pages in docs/reference/."""
