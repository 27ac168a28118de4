"""Use cases and safety policies that the tools and commands share."""
