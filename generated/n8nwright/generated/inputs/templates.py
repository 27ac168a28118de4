"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class SearchTemplatesInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    query: Annotated[str, Field(max_length=200, min_length=1)]
    limit: Annotated[int, Field(ge=1, le=50)] = 10
    page: Annotated[int, Field(ge=1)] = 1
