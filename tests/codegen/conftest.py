"""Fixtures that provide a minimal checkout with generated code."""

import shutil

import pytest

from tests.support.checkout import make_checkout


@pytest.fixture(scope="session")
def generated_checkout(tmp_path_factory):
    """Return a minimal checkout, generated once per session."""
    return make_checkout(tmp_path_factory.mktemp("checkout"))


@pytest.fixture
def checkout(generated_checkout, tmp_path, monkeypatch):
    """Return a copy of the generated checkout, and make it the working directory."""
    root = shutil.copytree(generated_checkout, tmp_path / "checkout")
    monkeypatch.chdir(root)
    return root
