"""The accuracy of `search_nodes`, and the fit of its ranking weights."""
