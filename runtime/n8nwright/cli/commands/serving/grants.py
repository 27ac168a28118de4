"""`n8nwright grants`: list and revoke the sign-ins of a server with OAuth."""

import json
from datetime import UTC, datetime
lazy import asyncio

import click

from n8nwright.errors import N8nwrightError
lazy from n8nwright.server.oauth.config import WRITE_SCOPE
lazy from n8nwright.server.oauth.grants import Grant, GrantStore


@click.command("grants")
@click.option(
    "--revoke",
    metavar="GRANT_OR_USER",
    help="Revoke the grant with this id, or all grants of the user with this id or email address.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the grants as JSON.")
def command(revoke: str | None, as_json: bool) -> None:
    """List or revoke the sign-ins of `serve --http --oauth`.

    Run it with the server's N8NWRIGHT_HOME. A revocation applies from the next request, on every replica.

    \b
    Examples:
      n8nwright grants
      n8nwright grants --revoke ada@example.com
    """
    store = GrantStore()
    grants = sorted(store.list_records(), key=lambda grant: grant.created_at)
    if revoke is not None:
        # An older grant of the user may lack the email address.
        user_ids = {
            grant.user.id for grant in grants if grant.user.email and grant.user.email.lower() == revoke.lower()
        }
        grants = [grant for grant in grants if grant.id == revoke or grant.user.id in {revoke, *user_ids}]
        if not grants:
            raise N8nwrightError(f"No grant or user matches {revoke!r}. `n8nwright grants` lists them.")
        for grant in grants:
            asyncio.run(store.revoke_grant(grant.id))
        click.echo("Revoked:", err=True)
    rows = list(map(_serialize_grant, grants))
    if as_json:
        click.echo(json.dumps(rows, indent=2))
    elif rows:
        _print_table([[name.upper() for name in rows[0]], *([value or "-" for value in row.values()] for row in rows)])
    else:
        click.echo("There are no grants.", err=True)


def _serialize_grant(grant: Grant) -> dict[str, str | None]:
    return {
        "grant": grant.id,
        "user": grant.user.id,
        "email": grant.user.email,
        "access": "full" if WRITE_SCOPE in grant.scopes else "read-only",
        "created": datetime.fromtimestamp(grant.created_at, UTC).isoformat(timespec="minutes"),
        "redirect": str(grant.authorization.redirect_uri),
        "client": grant.client_name,
    }


def _print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())
