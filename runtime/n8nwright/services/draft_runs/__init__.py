"""Execute a draft with real side effects in a temporary copy, optionally with its writes mocked."""
