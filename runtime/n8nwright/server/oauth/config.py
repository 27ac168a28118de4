"""The settings of a server with OAuth."""

from dataclasses import dataclass, replace

from pydantic import AnyHttpUrl

from n8nwright.common.connection import EnvironmentSettings, InstanceConfig
from n8nwright.errors import N8nwrightError

READ_SCOPE, WRITE_SCOPE = "read", "write"
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")


def parse_public_url(raw_url: str) -> str:
    """Return the origin in `raw_url`, the value of --public-url, which may end with /mcp."""
    try:
        url = AnyHttpUrl(raw_url)
    except ValueError:
        raise N8nwrightError("--public-url must be a URL, such as https://mcp.example.com.") from None
    if url.username or url.password or url.query or url.fragment or (url.path or "").rstrip("/") not in {"", "/mcp"}:
        raise N8nwrightError(
            "--public-url must be an origin, such as https://mcp.example.com, with no sub-path, query or user name."
        )
    if url.scheme != "https" and url.host not in LOOPBACK_HOSTS:
        raise N8nwrightError("--public-url must use https, because users enter secrets there. Only localhost may not.")
    return "/".join(str(url).split("/")[:3])


@dataclass(frozen=True)
class OAuthConfig:
    """The server's public origin, and the settings of n8n without any API key or login."""

    public_url: str
    settings: EnvironmentSettings

    @classmethod
    def from_environment(cls, public_url: str) -> OAuthConfig:
        """Read n8n's URL, proxy headers and CA file from the environment, and discard the operator's credentials."""
        settings = EnvironmentSettings.from_environment()
        if not settings.url:
            raise N8nwrightError("--oauth needs N8N_URL, the address of the n8n whose users sign in.")
        return cls(public_url, replace(settings, api_key="", email=None, password=None))

    @property
    def resource_url(self) -> str:
        """Return the URL of the MCP endpoint, which is the audience of all tokens."""
        return f"{self.public_url}/mcp"

    def is_own_resource(self, resource: str | None) -> bool:
        """Return whether the `resource` parameter of a request is absent or names this server."""
        try:
            return not resource or parse_public_url(resource) == self.public_url
        except N8nwrightError:
            return False

    def build_instance_config(self, api_key: str) -> InstanceConfig:
        """Return the configuration with which the holder of `api_key` reaches n8n."""
        return replace(self.settings, api_key=api_key).to_instance_config()

    def build_anonymous_config(self) -> InstanceConfig:
        """Return a configuration whose API key no n8n accepts."""
        return self.build_instance_config("anonymous")
