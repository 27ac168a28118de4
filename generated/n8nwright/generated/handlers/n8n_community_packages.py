"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_community_packages as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.services.management import access_checks
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_community_packages_list": bind_operation(
        inputs.N8NCommunityPackagesListInput,
        Operation(
            "n8n_community_packages_list",
            {
                "2.27.4": Route("GET /community-packages"),
                "2.34.6": Route("GET /community-packages"),
                "2.41.1": Route("GET /community-packages"),
            },
            is_list=True,
        ),
    ),
    "n8n_community_packages_install": bind_operation(
        inputs.N8NCommunityPackagesInstallInput,
        Operation(
            "n8n_community_packages_install",
            {
                "2.27.4": Route(
                    "POST /community-packages", body={"name": "name", "version": "version", "verify": "verify"}
                ),
                "2.34.6": Route(
                    "POST /community-packages", body={"name": "name", "version": "version", "verify": "verify"}
                ),
                "2.41.1": Route(
                    "POST /community-packages", body={"name": "name", "version": "version", "verify": "verify"}
                ),
            },
            writes=True,
            defaults={"verify": True},
        ),
        access_check=access_checks.require_verified_package,
    ),
    "n8n_community_packages_update": bind_operation(
        inputs.N8NCommunityPackagesUpdateInput,
        Operation(
            "n8n_community_packages_update",
            {
                "2.27.4": Route("PATCH /community-packages/{name}", body={"version": "version", "verify": "verify"}),
                "2.34.6": Route("PATCH /community-packages/{name}", body={"version": "version", "verify": "verify"}),
                "2.41.1": Route("PATCH /community-packages/{name}", body={"version": "version", "verify": "verify"}),
            },
            writes=True,
            defaults={"verify": True},
        ),
        access_check=access_checks.require_verified_package,
    ),
    "n8n_community_packages_uninstall": bind_operation(
        inputs.N8NCommunityPackagesUninstallInput,
        Operation(
            "n8n_community_packages_uninstall",
            {
                "2.27.4": Route("DELETE /community-packages/{name}"),
                "2.34.6": Route("DELETE /community-packages/{name}"),
                "2.41.1": Route("DELETE /community-packages/{name}"),
            },
            writes=True,
        ),
    ),
}
