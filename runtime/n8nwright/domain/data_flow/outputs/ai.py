"""Compute the output of agents, chains and model nodes, with that of their output parsers."""

from n8nwright.common.json_values import iter_strings
from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.json_shapes import convert_schema, get_shape_of_type, infer_shape_from_values
from n8nwright.domain.data_flow.node_source import NodeSource
from n8nwright.domain.data_flow.outputs.apps import infer_app_node
from n8nwright.domain.data_flow.outputs.registry import NodeInputs, create_item, output_rule
from n8nwright.domain.data_flow.shapes import EMPTY_OBJECT, NUMBER, OPEN_OBJECT, STRING, UNKNOWN, ItemShape, Shape
from n8nwright.domain.validation.mcp_tool_schemas import parse_json_parameter
from n8nwright.domain.workflow.model import LANGCHAIN

_PARSER = "ai_outputParser"
_FILE_METADATA = ("fileName", "fileExtension", "fileSize", "fileType", "mimeType")


def _read_schema(node: NodeSource) -> Shape:
    """Return the shape that the JSON example or the JSON Schema of `node` describes."""
    if node.get_parameter("schemaType") != "fromJson":
        return convert_schema(parse_json_parameter(node.get_parameter("inputSchema")), is_closed=True)
    text = node.get_parameter("jsonSchemaExample")
    example = parse_json_parameter(f'{{"example": {text}}}').get("example") if isinstance(text, str) else text
    return _relax_example(infer_shape_from_values([example]))


def _relax_example(shape: Shape) -> Shape:
    """Return `shape` with every field optional, and with its empty objects open."""
    if shape.element:
        return shapes.create_array(_relax_example(shape.element))
    if shape.type != "object":
        return shape
    fields = {name: _relax_example(child) for name, child in shape.fields.items()}
    return shapes.create_object(fields, is_closed=shape.is_closed and bool(fields), optional=fields)


def _infer_parsed_output(inputs: NodeInputs) -> Shape | None:
    """Return the shape of the field `output`, `UNKNOWN` for a parser that does not set it, or None without a parser."""
    parsers = inputs.list_subnodes(inputs.node, _PARSER)
    if not parsers or inputs.node.get_parameter("hasOutputParser") is False:
        return None
    if parsers[0].context.type == f"{LANGCHAIN}outputParserAutofixing":
        parsers = inputs.list_subnodes(parsers[0], _PARSER)
    if len(parsers) != 1 or parsers[0].context.type != f"{LANGCHAIN}outputParserStructured":
        return UNKNOWN
    if parsers[0].context.version < 1.1:
        return UNKNOWN
    shape = _read_schema(parsers[0])
    # n8n removes a second level named `output` in some cases.
    return OPEN_OBJECT if shape.type == "any" or "output" in shape.fields else shape


@output_rule(LANGCHAIN, "agent")
def infer_agent(inputs: NodeInputs) -> ItemShape:
    """Return `output`, which is text unless a parser gives it a structure."""
    parsed = _infer_parsed_output(inputs)
    if (parsed is UNKNOWN or inputs.node.get_parameter("agent", "toolsAgent") != "toolsAgent") and parsed is not None:
        return ItemShape(inputs.response, EMPTY_OBJECT)
    output = STRING if parsed is None else UNKNOWN if parsed is OPEN_OBJECT else parsed
    return create_item({"output": output}, "intermediateSteps")


@output_rule(LANGCHAIN, "chainLlm")
def infer_chain(inputs: NodeInputs) -> ItemShape:
    """Return `text`, or `output` with a parser. From version 1.6, a model in JSON mode gives its own fields."""
    parsed = _infer_parsed_output(inputs)
    if parsed is not None and parsed is not UNKNOWN:
        return create_item({"output": UNKNOWN if parsed is OPEN_OBJECT else parsed})
    has_json_mode = any(
        "json" in text.lower()
        for model in inputs.list_subnodes(inputs.node, "ai_languageModel")
        for _, text in iter_strings(model.get_parameter("options"))
    )
    if parsed is UNKNOWN or has_json_mode or inputs.version < 1.3:
        return ItemShape(inputs.response, EMPTY_OBJECT)
    return create_item({"text": STRING})


@output_rule(LANGCHAIN, "informationExtractor")
def infer_information_extractor(inputs: NodeInputs) -> ItemShape:
    """Return the extracted attributes under `output`."""
    if inputs.node.get_parameter("schemaType") != "fromAttributes":
        return create_item({"output": _read_schema(inputs.node)})
    entries = inputs.node.list_entries("attributes.attributes")
    output = EMPTY_OBJECT if entries else UNKNOWN
    for entry in entries or ():
        value = get_shape_of_type(entry.get("type"))
        output = inputs.assign_field(output, entry.get("name"), value, uses_dot_notation=False)
    return create_item({"output": output._replace(optional=frozenset(output.fields))})


@output_rule(LANGCHAIN, "chainRetrievalQa")
def infer_retrieval_chain(inputs: NodeInputs) -> ItemShape:
    """Return `response`, which is text from version 1.5."""
    return create_item({"response": STRING if inputs.version >= 1.5 else shapes.create_object({"text": STRING})})


@output_rule(LANGCHAIN, "chainSummarization")
def infer_summarization_chain(inputs: NodeInputs) -> ItemShape:
    """Return the summary, which version 2.1 puts under `output` or `response` depending on its batch size."""
    return create_item({}, "output response") if inputs.version >= 2.1 else create_item({"response": OPEN_OBJECT})


@output_rule(LANGCHAIN, "sentimentAnalysis")
def infer_sentiment_analysis(inputs: NodeInputs) -> ItemShape:
    """Return the input with `sentimentAnalysis`."""
    analysis = create_item({"category": STRING}, "strength confidence").json
    return inputs.item._replace(json=shapes.set_field(inputs.item.json, ("sentimentAnalysis",), analysis))


@output_rule(LANGCHAIN, "openAi")
def infer_openai(inputs: NodeInputs) -> ItemShape | list[ItemShape]:
    """Return the simplified reply to a text message: a choice in version 1, and a list of messages from version 2."""
    get_parameter = inputs.node.get_parameter
    if get_parameter("resource") == "text" and get_parameter("simplify") is True:
        if get_parameter("operation") == "response":
            return create_item({"output": shapes.create_array(OPEN_OBJECT)})
        if get_parameter("operation") == "message":
            content = UNKNOWN if get_parameter("jsonOutput") else STRING
            message = shapes.create_object({"role": STRING, "content": content}, is_closed=False)
            return create_item({"index": NUMBER, "message": message}, "logprobs finish_reason content_filter_results")
    if get_parameter("operation") == "generate" and get_parameter("options.returnImageUrls") is True:
        return create_item({"url": STRING}, "revised_prompt")
    return infer_model_response(inputs)


@output_rule(LANGCHAIN, "anthropic", "googleGemini", "ollama")
def infer_model_response(inputs: NodeInputs) -> ItemShape:
    """Return a model provider's response, or the metadata of a generated file. No operation keeps the input."""
    json = infer_app_node(inputs).json._replace(replaced_by=inputs.node.context.name)
    if inputs.node.get_parameter("operation") in ("generate", "edit", "download"):
        names = [name for name in _FILE_METADATA if name not in json.fields]
        fields = {**json.fields, **dict.fromkeys(names, UNKNOWN)}
        json = shapes.create_object(fields, is_closed=False, optional=fields, base=json)
    return ItemShape(json)
