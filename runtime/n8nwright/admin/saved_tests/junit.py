"""Format the results of saved tests as JUnit XML."""

import re
from collections import Counter
from xml.etree import ElementTree

from n8nwright.admin.saved_tests.suite import CaseReport

_INVALID_XML_CHARACTER = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def format_junit(reports: list[CaseReport]) -> bytes:
    """Return one test suite in which each of `reports` is a test case, with its workflow as the class name."""
    counts = Counter(report.status for report in reports)
    totals = {"tests": str(len(reports)), "failures": str(counts["failed"]), "errors": str(counts["error"])}
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name="n8nwright")
    for path, workflow_name, status, detail in reports:
        attributes = {"classname": workflow_name or "n8nwright", "name": path.as_posix(), "file": path.as_posix()}
        case = ElementTree.SubElement(suite, "testcase", attributes)
        if status == "failed":
            ElementTree.SubElement(case, "failure", message="The result differs from `expect`.").text = detail
        elif status == "error":
            ElementTree.SubElement(case, "error", message=detail)
    ElementTree.indent(root)
    return _INVALID_XML_CHARACTER.sub("\ufffd", ElementTree.tostring(root, "unicode")).encode() + b"\n"
