"""Tests of the selection of node package versions and fallback releases."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from n8nwright.services.catalog_loading.package_versions import match_packages, parse_version, rank_versions

VERSIONS = st.builds("{}.{}.{}".format, st.integers(2, 3), st.integers(0, 3), st.integers(0, 11))


@pytest.mark.parametrize(
    ("cached", "published", "expected"),
    [
        ([], ["2.9.0", "2.41.1", "2.41.2", "2.27.4"], ["2.41.2", "2.27.4", "2.9.0"]),
        (["2.41.1"], ["2.41.2", "3.0.1"], ["3.0.1", "2.41.1", "2.41.2"]),
        ([], ["3.8.3", "3.8.0", "3.6.4", "3.7.12", "4.0.0"], ["3.7.12", "3.6.4", "3.8.0", "4.0.0"]),
    ],
)
def test_rank_versions_mixed_sources_returns_nearest_first(cached, published, expected):
    assert rank_versions("3.7.9", cached, {"base": published, "ai": published}) == expected


@given(VERSIONS, st.lists(VERSIONS), st.lists(VERSIONS))
def test_rank_versions_any_registry_lists_every_complete_minor_once(target, base_versions, ai_versions):
    available = {"base": base_versions, "ai": ai_versions}
    ranked = rank_versions(target, [], available)
    base_minors, ai_minors = ({parse_version(version)[:2] for version in versions} for versions in available.values())
    assert sorted(parse_version(version)[:2] for version in ranked) == sorted(base_minors & ai_minors)
    assert all(match_packages(version, available) for version in ranked)
