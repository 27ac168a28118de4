"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Literal

from pydantic import ConfigDict

from n8nwright.tools.binding import Arguments


class N8NDiscoverGetInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    include: Literal["schemas"] | None = None
    resource: str | None = None
    operation: str | None = None
