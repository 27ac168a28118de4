"""Made from spec/ by `nox -s generate`. Do not edit."""

# The n8n releases that spec/ describes, oldest first.
VERSIONS = ["2.27.4", "2.34.6", "2.41.1"]
# The newest release that the sandbox and the tests can install. n8n 3 has no npm package.
NEWEST = [version for version in VERSIONS if version.startswith(("1.", "2."))][-1]
