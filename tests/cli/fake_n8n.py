"""A fake n8n for tests that need many starts or a failure. It implements only the requests that a sandbox sends."""

import json
import os
import secrets
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

USER_DIRECTORY = Path(os.environ["N8N_USER_FOLDER"])
PASSWORD_FILE, API_KEY_FILE = USER_DIRECTORY / "password", USER_DIRECTORY / "key"


def has_content(path, value):
    """Return whether `path` exists and its text equals `value`."""
    return path.exists() and path.read_text(encoding="utf-8") == value


class Handler(BaseHTTPRequestHandler):
    """Serve the settings, owner setup, login and API key routes."""

    def send_json(self, data=None, *, is_authorized=True):
        """Respond with `data`, with status 200 if `is_authorized` and otherwise 401."""
        self.send_response(200 if is_authorized else 401)
        self.end_headers()
        self.wfile.write(json.dumps({"data": data}).encode())

    def do_GET(self):
        if self.path.startswith("/api/v1/"):
            self.send_json(is_authorized=has_content(API_KEY_FILE, self.headers["X-N8N-API-KEY"]))
        else:
            self.send_json({"userManagement": {"showSetupOnFirstLoad": not PASSWORD_FILE.exists()}})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/rest/api-keys":
            API_KEY_FILE.write_text(key := secrets.token_hex(), encoding="utf-8")
            return self.send_json({"rawApiKey": key})
        if self.path == "/rest/owner/setup":
            PASSWORD_FILE.write_text(body["password"], encoding="utf-8")
        return self.send_json(is_authorized=has_content(PASSWORD_FILE, body["password"]))


def bind_server(port_variable):
    """Return a server on the port in the environment variable `port_variable`, or exit as n8n does if it is taken."""
    port = int(os.environ[port_variable])
    try:
        return HTTPServer((os.environ["N8N_LISTEN_ADDRESS"], port), Handler)
    except OSError:
        sys.exit(f"n8n's port {port} is already in use. Do you have another instance of n8n running already?")


if __name__ == "__main__":
    (USER_DIRECTORY / "environment.json").write_text(json.dumps(dict(os.environ)), encoding="utf-8")
    if "CRASH" in os.environ:
        sys.exit(os.environ["CRASH"])
    server, task_broker = bind_server("N8N_PORT"), bind_server("N8N_RUNNERS_BROKER_PORT")
    server.serve_forever()
