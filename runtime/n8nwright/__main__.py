"""The entry point of `python -m n8nwright`."""

from n8nwright.cli.main import main

main()
