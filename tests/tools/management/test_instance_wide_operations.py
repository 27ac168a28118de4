"""Test the unlicensed operations that change the whole n8n instance: `nox -s tests_serial`.

n8n installs a small package through npm, and loads its code.
"""

import pytest

pytestmark = pytest.mark.serial

PACKAGE, OLD_VERSION = "@formbricks/n8n-nodes-formbricks", "1.0.1"


def test_community_package_install_update_and_uninstall_succeed(admin):
    def get_installed_versions():
        return {
            package["packageName"]: package["installedVersion"]
            for package in admin.fetch_all_pages("n8n_community_packages_list")
        }

    # The tests' n8n does not fetch the list of vetted packages.
    unvetted = {"name": PACKAGE, "verify": False}
    admin.unrestricted.call("n8n_community_packages_install", **unvetted, version=OLD_VERSION)
    try:
        assert get_installed_versions()[PACKAGE] == OLD_VERSION
        newest = admin.unrestricted.call("n8n_community_packages_update", **unvetted)["installedVersion"]
        assert get_installed_versions()[PACKAGE] == newest != OLD_VERSION
    finally:
        admin.call("n8n_community_packages_uninstall", name=PACKAGE)
    assert PACKAGE not in get_installed_versions()


def test_update_otel_with_one_setting_preserves_other_settings(admin):
    if not admin.has_tool("n8n_settings_update_otel"):
        assert "needs a newer n8n" in admin.unrestricted.call_expecting_error(
            "n8n_settings_update_otel", exporterServiceName="other"
        )
        return
    before = admin.call("n8n_settings_get_otel")
    try:
        admin.unrestricted.call("n8n_settings_update_otel", exporterServiceName="other")
        assert admin.call("n8n_settings_get_otel") == {**before, "exporterServiceName": "other"}
    finally:
        admin.unrestricted.call("n8n_settings_update_otel", exporterServiceName=before["exporterServiceName"])
