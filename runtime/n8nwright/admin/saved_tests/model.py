"""Define the content of a case file, and convert it to a test case."""

import base64
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.trigger_files import decode_file_content
from n8nwright.domain.workflow_tests.cases import Item, MockRun, WorkflowCase

FORMAT_VERSION = 1


def _parse_item(entry: JsonObject) -> Item:
    """Return the n8n item for `entry`, whose files have their content in `text` or `base64`."""
    [[item]] = MockRun.from_items([entry]).outputs
    if "binary" not in item:
        return item
    if not isinstance(files := item["binary"], dict) or not all(isinstance(file, dict) for file in files.values()):
        raise ValueError("binary must map each field name to a file")
    binary = {
        name: {"mimeType": "application/octet-stream"}
        | {key: value for key, value in file.items() if key not in {"text", "base64", "id"}}
        | {"data": base64.b64encode(decode_file_content(file)).decode()}
        for name, file in files.items()
    }
    return {**item, "binary": binary}


type _Items = list[Annotated[JsonObject, AfterValidator(_parse_item)]]


class _FileModel(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, alias_generator=to_camel)


class SavedRun(_FileModel):
    """The result of one run of the trigger or of a mocked node."""

    items: _Items | None = None
    output_index: int = Field(default=0, ge=0, le=1000)
    # The items of each output, for a run that uses several.
    outputs: list[_Items] | None = None
    error: str | None = None

    @model_validator(mode="after")
    def _check_fields(self) -> Self:
        if [self.items, self.outputs, self.error].count(None) != 2 or (self.output_index and self.items is None):
            raise ValueError("it needs one of items (with an optional outputIndex), outputs and error")
        return self

    def build_mock_run(self) -> MockRun:
        """Return this run as a mock."""
        if self.items is not None:
            return MockRun.from_items(self.items, self.output_index)
        return MockRun(self.outputs or [], self.error)


class Expectation(_FileModel):
    """The expected result of a case. A part that the file omits is not compared."""

    outcome: JsonObject = Field(default={"status": "success"}, min_length=1)
    response: JsonObject | None = None
    effects: dict[str, list[JsonObject]] = {}


class SavedCase(_FileModel):
    """The content of a case file."""

    format: Literal[1]
    workflow: str = Field(min_length=1)
    workflow_id: str | None = None
    trigger: str | None = None
    now: Annotated[datetime, Field(strict=False)] | None = None
    input: SavedRun | None = None
    mocks: dict[str, Annotated[list[SavedRun], Field(min_length=1)]] = {}
    expect: Expectation = Expectation()

    @model_validator(mode="before")
    @classmethod
    def _check_format(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(version := data.get("format"), int) and version > FORMAT_VERSION:
            raise ValueError(f"it has format {version}, and this n8nwright reads {FORMAT_VERSION}. Upgrade n8nwright")
        return data

    def build_case(self, trigger_name: str, default_now: datetime) -> WorkflowCase:
        """Return the case that starts at `trigger_name`. A time without a zone is UTC."""
        now = self.now or default_now
        return WorkflowCase(
            trigger_name,
            self.input.build_mock_run() if self.input else None,
            {key: [run.build_mock_run() for run in runs] for key, runs in self.mocks.items()},
            now_milliseconds=round(now.replace(tzinfo=now.tzinfo or UTC).timestamp() * 1000),
        )
