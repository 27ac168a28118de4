"""Version arithmetic for n8n's node packages, whose versions differ from n8n's own."""

import re
from collections.abc import Collection, Iterable, Mapping

_STABLE_VERSION = re.compile(r"\d{1,6}\.\d{1,6}\.\d{1,6}", re.ASCII)
# Any release of the same major version is nearer than one of another.
_MINORS_PER_MAJOR = 10_000_000

type PackageVersions = Mapping[str, Collection[str]]


def parse_version(version: str) -> tuple[int, int, int]:
    """Return the major, minor and patch numbers of `version`, ignoring a prerelease suffix."""
    major, minor, patch = map(int, version.partition("-")[0].split("."))
    return major, minor, patch


def filter_stable_versions(versions: Iterable[object]) -> list[str]:
    """Return the entries of `versions` that have the form MAJOR.MINOR.PATCH."""
    return [version for version in versions if isinstance(version, str) and _STABLE_VERSION.fullmatch(version)]


def match_packages(n8n_version: str, available: PackageVersions) -> dict[str, str] | None:
    """Return each package's highest version with the major and minor of `n8n_version` and at most its patch.

    The result is None if a package in `available` has no such version.
    """
    target = parse_version(n8n_version)
    matched = {}
    for package, versions in available.items():
        candidates = [version for version in versions if (*target[:2], 0) <= parse_version(version) <= target]
        if not candidates:
            return None
        matched[package] = max(candidates, key=parse_version)
    return matched


def rank_versions(n8n_version: str, cached: Collection[str], available: PackageVersions) -> list[str]:
    """Return the n8n versions that are in `cached` or that `available` has packages for, nearest first.

    Of two equally distant minor versions the older comes first, because n8n keeps old typeVersions. Within a minor
    version the cached ones come first, and only the nearest downloadable one is listed.
    """
    major, minor, patch = parse_version(n8n_version)

    def compute_distance(version: str) -> tuple[int, bool, bool, int, str]:
        other_major, other_minor, other_patch = parse_version(version)
        offset = (other_major - major) * _MINORS_PER_MAJOR + other_minor - minor
        patch_distance = abs(other_patch - patch) if offset == 0 else other_patch if offset > 0 else -other_patch
        return abs(offset), offset > 0, version not in cached, patch_distance, version

    downloadable: dict[tuple[int, ...], str] = {}
    for version in sorted({version for versions in available.values() for version in versions}, key=compute_distance):
        if (minor_version := parse_version(version)[:2]) not in downloadable and match_packages(version, available):
            downloadable[minor_version] = version
    return sorted({*cached, *downloadable.values()}, key=compute_distance)
