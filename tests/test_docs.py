"""Check that the links and source paths in the documentation exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
# The pages name modules relative to the repository or to the runtime package.
SOURCE_ROOTS = [ROOT, ROOT / "runtime" / "n8nwright"]
SOURCE_DIRECTORIES = (
    "admin|benchmarks|cli|codegen|common|docs|domain|generated|n8n|runtime|server|services|spec|tests|tools"
)
# A module, or any path below a source directory. Upper-case placeholders such as VERSION do not match.
SOURCE_PATH = re.compile(rf"`([a-z0-9_/]+\.py|(?:{SOURCE_DIRECTORIES})/[a-z0-9_./-]*)`")
PROTOCOL_METHODS = {"tools/list", "tools/call"}

for_each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def read_prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def list_anchors(page):
    """Return the anchors that GitHub generates for the headings of `page`."""
    headings = re.findall(r"^#+ (.+)", read_prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def iter_relative_links(page):
    """Yield the resolved file and the anchor of each relative link in `page`."""
    for target in re.findall(r"\]\(([^\s:)]+)\)", re.sub(r"`[^`\n]*`", "", read_prose(page))):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@for_each_page
def test_relative_links_in_page_resolve(page):
    broken_links = [
        f"{path}#{anchor}"
        for path, anchor in iter_relative_links(page)
        if not path.exists() or (anchor and anchor not in list_anchors(path))
    ]
    assert broken_links == []


@for_each_page
def test_source_paths_in_page_exist(page):
    paths = set(SOURCE_PATH.findall(read_prose(page))) - PROTOCOL_METHODS
    assert {path for path in paths if not any((root / path).exists() for root in SOURCE_ROOTS)} == set()


def test_pages_in_docs_are_linked_from_an_index():
    indexes = [page for page in PAGES if page.name == "README.md"]
    linked_pages = {path for index in indexes for path, _ in iter_relative_links(index)}
    assert {page for page in PAGES if page != ROOT / "README.md" and page.resolve() not in linked_pages} == set()
