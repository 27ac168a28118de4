"""Add context to an error without mutating it, since an error may be cached and raised again."""

from n8nwright.errors import N8nwrightError


def copy_with_message[Error: N8nwrightError](error: Error, message: str) -> Error:
    """Return a new error with the type and fields of `error`, whose text is `message`."""
    # Subclasses build their text in __init__, so it is bypassed.
    copy = type(error).__new__(type(error), message)
    vars(copy).update(vars(error))
    return copy
