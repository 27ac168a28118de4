"""A fake npm and registry settings, for testing npm failures without downloads."""

import io
import json
import tarfile

from n8nwright.common.nodejs import NpmError
from tests.support.catalog import WIDGET_NODE_TYPE

BASE_PACKAGE, AI_PACKAGE = "n8n-nodes-base", "@n8n/n8n-nodes-langchain"


def get_npm_environment(registry_url, directory):
    """Return the variables that point the real npm at `registry_url` alone, with its files in `directory`."""
    settings = {"registry": registry_url, "fetch_retries": "0", "noproxy": "127.0.0.1", "update_notifier": "false"}
    settings |= {"cache": str(directory / "npm"), "userconfig": str(directory / "npmrc")}
    variables = {f"npm_config_{name}": value for name, value in settings.items()}
    # npm reads both spellings, so an inherited upper-case variable has to be replaced too.
    return variables | {name.upper(): value for name, value in variables.items()}


class FakeNpm:
    """A fake for `run_npm`.

    `manifests` maps n8n versions to dependencies, and `versions` maps node packages to versions.
    """

    def __init__(self):
        self.manifests = {}
        self.versions = {}
        self.missing_tarballs = set()
        self.empty_tarballs = set()
        self.error_code = None
        self.packed = []
        self.call_count = 0

    def publish(self, *versions):
        """Make `versions` the only versions of both node packages."""
        self.versions = {BASE_PACKAGE: list(versions), AI_PACKAGE: list(versions)}

    def __call__(self, arguments, cwd, progress, timeout_seconds):
        self.call_count += 1
        if self.error_code:
            raise NpmError(f"npm {arguments[0]}", 1, self.error_code)
        if arguments[0] == "view":
            source = self.versions if arguments[2] == "versions" else self.manifests
            if (key := arguments[1].removeprefix("n8n@")) not in source:
                raise NpmError("npm view", 1, "E404")
            return json.dumps(source[key])
        specifiers = [argument for argument in arguments[1:] if not argument.startswith("--")]
        for index, specifier in enumerate(specifiers):
            self._write_tarball(specifier, cwd / f"{index}.tgz")
        self.packed += specifiers
        return ""

    def _write_tarball(self, specifier, path):
        package, _, version = specifier.rpartition("@")
        if version not in self.versions.get(package, ()) or specifier in self.missing_tarballs:
            raise NpmError("npm pack", 1, "ETARGET")
        files = {"package.json": {"name": package}}
        if specifier not in self.empty_tarballs:
            files["dist/types/nodes.json"] = [WIDGET_NODE_TYPE | {"name": "widget", "usableAsTool": True}]
            files["dist/known/nodes.json"] = {"widget": {"sourcePath": "dist/nodes/Widget/Widget.node.js"}}
        with tarfile.open(path, "w:gz") as archive:
            for name, value in files.items():
                member, content = tarfile.TarInfo(f"package/{name}"), json.dumps(value).encode()
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
