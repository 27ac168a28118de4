"""Cases that produce each finding code without an n8n instance.

Every module of this package has a list `CASES` of `(code, source)` pairs, so new codes can go in a new module. A source
is a workflow to validate, SDK code, or a function that takes the node catalog and returns findings. The codes that
need an instance have their cases in tests/tools/mcp_servers/test_finding_codes.py.
"""
