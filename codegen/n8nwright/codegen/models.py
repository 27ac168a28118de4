"""Generate a toolset's Python types: pydantic models for arguments, and typed dicts for outputs."""

import json

from datamodel_code_generator import DataModelType, InputFileType, LiteralType, PythonVersion, generate

from n8nwright.codegen.schemas import FieldSchema, Schema, build_model_schema


def render_models(field_schemas: list[FieldSchema], *, is_argument: bool) -> str:
    """Return the source of a module with one class for each named object in `field_schemas`."""
    definitions: dict[str, Schema] = {}
    for field_schema in field_schemas:
        build_model_schema(field_schema, definitions, is_argument=is_argument)
    source = generate(
        json.dumps({"$defs": definitions}),
        input_file_type=InputFileType.JsonSchema,
        output_model_type=DataModelType.PydanticV2BaseModel if is_argument else DataModelType.TypingTypedDict,
        target_python_version=PythonVersion.PY_315,
        base_class="n8nwright.tools.binding.Arguments" if is_argument else "",
        snake_case_field=is_argument,
        enum_field_as_literal=LiteralType.All,
        field_constraints=True,
        use_annotated=is_argument,
        strict_nullable=True,
        collapse_root_models=True,
        skip_root_model=True,
        disable_future_imports=True,
        custom_file_header="#",
        formatters=[],
    )
    assert isinstance(source, str)
    return source.removeprefix("#").lstrip()
