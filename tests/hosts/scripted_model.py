"""A loopback mock of the Messages API, which makes a host call one tool."""

import json
import time
from contextlib import contextmanager
from threading import Thread

from werkzeug import Request, Response
from werkzeug.serving import make_server

MAX_CALL_COUNT = 60


@contextmanager
def serve_scripted_model(tool_name, arguments):
    """Yield the URL of a model that calls `tool_name` with `arguments`, and then replies with the tool's result."""

    @Request.application
    def handle_request(request):
        if request.path != "/v1/messages":
            return Response(status=404)
        blocks = [block for message in request.json["messages"] for block in message["content"]]
        results = [block["content"] for block in blocks if isinstance(block, dict) and "tool_use_id" in block]
        # The host does not wait for a server that is still being installed, so poll until it has the tool.
        is_finished = results and ("No such tool" not in str(results[-1]) or len(results) > MAX_CALL_COUNT)
        if is_finished:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": str(results[-1])}
        else:
            time.sleep(1)
            block = {"type": "tool_use", "id": f"toolu_{len(results)}", "name": tool_name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{len(results)}", "role": "assistant", "model": "mock", "content": [], "usage": usage}
        events = {
            "message_start": {"message": message},
            "content_block_start": {"index": 0, "content_block": block},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": "end_turn" if is_finished else "tool_use"}, "usage": usage},
            "message_stop": {},
        }
        lines = [f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n" for name, data in events.items()]
        return Response(lines, content_type="text/event-stream")

    server = make_server("127.0.0.1", 0, handle_request, threaded=True)
    Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
