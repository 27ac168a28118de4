"""Cases for the codes of the SDK interpreter and of `n8nwright check`."""

from pathlib import Path

from n8nwright.admin.workflow_files import check_file
from tests.domain.sdk.graphs import build_program


def check_directory_as_file(catalog):
    """Return the findings for a path that cannot be read as a file."""
    return check_file(Path(__file__).parent, catalog, fix=False).workflows[0].findings


CASES = [
    ("ignored_code", build_program("WF.add(a); a")),
    ("invalid_call", "workflow('a', 'b').then(1)"),
    ("invalid_group", build_program("WF.add(a).add(b).group('G', [a, b])")),
    ("lost_connection", build_program("WF.add(check.onTrue(a).onTrue(b))")),
    ("misleading_link", build_program("WF.add([a, b]).to(c)")),
    ("misplaced_key", build_program("a.config.paramters = {}; WF.add(a)")),
    ("no_workflow", "export default 1"),
    (
        "renamed_node",
        build_program(
            "a.config.subnodes = { tools: [tool({ type: 'x.one', version: 1, config: { name: 'Same' } }), "
            "tool({ type: 'x.two', version: 1, config: { name: 'Same' } })] }; WF.add(a)"
        ),
    ),
    ("reserved_name", "const node = 1"),
    ("syntax_error", "const a = { b: 1,, c: 2 }"),
    ("unknown_name", "const a = b"),
    ("unreadable_file", check_directory_as_file),
    ("unsupported_syntax", "let a = 1"),
    ("unused_node", build_program("a; WF.add(b)")),
]
