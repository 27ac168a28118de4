"""Tests of the environment isolation and the n8n instance fixtures."""

import os

import httpx


def test_environment_in_test_has_no_developer_settings():
    assert not [name for name in os.environ if name.startswith("N8N_")]
    assert not os.listdir(os.environ["N8NWRIGHT_HOME"])  # noqa: PTH208


def test_instance_fixture_accepts_api_key_and_adds_live_marker(instance, request):
    response = httpx.get(f"{instance.url}/api/v1/workflows?limit=1", headers={"X-N8N-API-KEY": instance.api_key})
    assert response.status_code == 200
    assert request.node.get_closest_marker("live")


def test_instance_repeated_logins_are_not_rate_limited(instance):
    login = {"emailOrLdapLoginId": instance.email, "password": instance.password}
    with httpx.Client(timeout=60) as http:
        assert {http.post(f"{instance.url}/rest/login", json=login).status_code for _ in range(7)} == {200}
