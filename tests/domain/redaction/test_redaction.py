"""Tests of secret redaction and restoration."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n8nwright.domain.redaction import (
    REDACTED,
    find_hardcoded_secret_paths,
    redact_secrets,
    replace_markers_with_placeholders,
    restore_secrets,
)
from n8nwright.errors import N8nwrightError
from tests.support.corpus import load_corpus, needs_corpus

SECRET = "q7Zk29fLm4Xw81Rt5Vb3"
OTHER_SECRET = "h3Np60cYe8Ju24Ds9Ga1"
LONG_SECRET = SECRET + OTHER_SECRET


def fill_template(template, secret):
    return json.loads(json.dumps(template).replace("%%", secret))


@pytest.mark.parametrize(
    "template",
    [
        *({key: "%%"} for key in ("password", "apiKey", "x-api-key", "client_secret", "accessToken", "PRIVATE_KEY")),
        *({key: "%%"} for key in ("resumeToken", "Ocp-Apim-Subscription-Key", "openaiKey", "db_pass", "token2")),
        {"headers": {"authorization": "Bearer %%", "cookie": "%%", "set-cookie": ["%%"]}},
        {"cookies": {"session": "%%"}, "token": {"__rl": True, "mode": "id", "value": "%%"}},
        {"cookies": [{"name": "session", "domain": "example.com", "value": "%%"}]},
        *({key: "%%"} for key in ("API_KEY_STRIPE", "password_confirmation", "privateKeyPem", "X-Auth")),
        {"rawHeaders": ["Host", "example.com", "X-Api-Key", "%%"], "headers": [["Authorization", "Token %%"]]},
        "<wsse:Password>%%</wsse:Password> CREATE USER a WITH PASSWORD '%%'",
        "?next=%2Fa%3Fapi_key%3D%%",
        'const API_KEY_STRIPE: string = "%%";',
        "Incorrect API key provided: %%",
        {"connections": {"password": "%%"}},
        [{"name": "X-Api-Key", "value": "%%"}, {"name": "Authorization", "value": "=Token %%"}],
        {"assignments": [{"id": "1", "name": "API key", "type": "string", "value": "%%"}]},
        {"leftValue": "={{ $json.headers['x-api-key'] }}", "rightValue": "%%"},
        {"token": "={{ $('Get token').item.json['token'] || '%%' }}"},
        {"authorization": "={{ 'Bearer ' + '%%' }}"},
        {"apiKey": "=%%{{ $json.suffix }}"},
        "401 for Authorization: Bearer %%, try again",
        "Cookie: %%\nAccept: */*",
        "postgres://admin:%%@db.example.com/app",
        "=https://example.com/v1?q={{ $json.q }}&api_key=%%&page=2",
        "https://maps.example.com/?key=%%",
        '={"user": "{{ $json["name"] }}", "password": "%%"}',
        json.dumps(json.dumps({"client_secret": "%%", "scope": "all"})),
        "const apiKey = '%%';\nconst url = 'https://example.com';",
        "const token = process.env.TOKEN || `%%`;",
        "if (headers['x-api-key'] !== \"%%\") throw new Error('no');",
        "headers.set('X-Auth-Token', '%%')",
        "parameters: [{ name: 'X-Api-Key', value: '%%' }]",
        '[{"name": "token",\n  "value": "%%"}]',
        "export DB_PASSWORD=%%\nrun --token=%%",
        "Server=db;User Id=sa;Password=%%;",
        "curl -u admin:%% -H 'X-API-Key: %%' https://example.com",
        "İ API key: %%",
        "https://hooks.slack.com/services/T0001/B0001/%%",
        "https://discord.com/api/webhooks/1234/%%",
        "https://n8n.example.com/webhook-waiting/12?signature=%%",
        "https://n8n.example.com/signup?inviterId=%%&inviteeId=%%",
        "https://n8n.example.com/signup?token=%%",
    ],
)
def test_redact_named_secret_replaces_only_the_secret(template):
    value = fill_template(template, SECRET)
    original = copy.deepcopy(value)
    assert SECRET in json.dumps(value)
    assert redact_secrets(value) == fill_template(template, REDACTED)
    assert value == original
    assert redact_secrets(redact_secrets(value)) == redact_secrets(value)
    assert restore_secrets(redact_secrets(value), value) == value


@pytest.mark.parametrize(
    "secret",
    [
        *(
            prefix + LONG_SECRET
            for prefix in ("sk-", "sk-ant-api03-", "sk_live_", "ghp_", "xoxb-", "AIza", "hf_", "123456789:AA")
        ),
        f"eyJ{SECRET}.eyJ{OTHER_SECRET}.{SECRET}",
        "AKIA" + "A1B2" * 4,
    ],
)
def test_redact_known_token_format_replaces_it(secret):
    assert redact_secrets(f"see {secret}, then") == f"see {REDACTED}, then"


@pytest.mark.parametrize(
    ("value", "secret"),
    [
        (f"-----BEGIN RSA PRIVATE KEY-----\n{LONG_SECRET}\n{LONG_SECRET}\n-----END RSA PRIVATE KEY-----", SECRET),
        (f"https://api.telegram.org/bot123456:{LONG_SECRET}/sendMessage", SECRET),
        ("sent Basic dXNlcjpwYXNz to it", "dXNlcjpwYXNz"),
        (f"Cookie: theme=dark; sid={SECRET}", SECRET),
        ("mysql://root:p@ss@db/app", "ss@db"),
        ({"password": "cat"}, "cat"),
        ({"password": "p{{zz"}, "zz"),
        ({"password": "%abc123"}, "abc"),
        ("password: hunter2", "hunter"),
        ("password=hunter&user=a", "hunter"),
        ({"password": "$uper enter here"}, "uper"),
        ({"password": 123456}, "123456"),
        ({"token": "my-secret-token"}, "my-secret"),
        ({f"ghp_{LONG_SECRET}": {f"sk-{LONG_SECRET}": 1}}, SECRET),
    ],
)
def test_redact_irregular_secret_removes_it(value, secret):
    redacted = json.dumps(redact_secrets(value))
    assert secret not in redacted
    assert REDACTED in redacted


@pytest.mark.parametrize(
    "value",
    [
        {
            "token": "={{ $json.token }}",
            "Authorization": "=Bearer {{ $env.X }}",
            "cookie": "=session_id={{ $json.id }}",
        },
        {"password": "={{ $fromAI('password', 'The new password', 'string') }}"},
        {"maxTokens": 4096, "tokenUsage": {"promptTokens": 123456789}, "max_tokens": "100000"},
        {
            "nextCursor": LONG_SECRET,
            "nextPageToken": LONG_SECRET,
            "sessionKey": LONG_SECRET,
            "id": LONG_SECRET,
            "key": "customer_name",
        },
        {"credentials": {"httpHeaderAuth": {"id": SECRET, "name": "Token"}}, "authentication": "headerAuth"},
        {"properties": {"password": {"type": "string", "description": "At least 8"}}, "required": ["password"]},
        {"tokenId": LONG_SECRET, "accessTokenUrl": "https://a.example/v2", "auth": "googleOAuth2Api"},
        {"hasPassword": True, "token": None, "password": "", "secret": "YOUR_SECRET", "apiKey": "<your key>"},
        {"password": "<__PLACEHOLDER_VALUE__The password__>", "authorization": "Bearer <__PLACEHOLDER_VALUE__x y__>"},
        {"connections": {"Token": {"main": [[{"node": "Password", "type": "main", "index": 0}]]}}},
        {"runData": {"Cookies": [{"executionStatus": "success"}]}, "pinData": {"Password": [{"value": "hello"}]}},
        [{"name": "API Key", "value": "airtableApi"}, {"name": "Password", "value": "password"}],
        "const token = $json.token; const password = input.password2; call(api_key=api_key, token=getToken(1))",
        "const url = 'https://example.com/?token=' + token + '&a=1'; log('password:', p, 'x'); f('Token: '+t+'.')",
        "headers: { Authorization: `Bearer ${token}`, 'X-Key': keys[0] }; const fields = ['token', 'secret-field'];",
        "const kind = isJwt ? 'token' : 'something'; if (typeof token === 'string') return `?key=${key}`;",
        "interface P { password?: string; token: string | Expression; apiKey: string }",
        '{"type": "object", "properties": {"password": {"type": "string"}}}',
        "Use a Bearer token or Basic authentication. Bearer authentication is simpler. The task-management-overview.",
        "https://example.com:8080/a@b and git@example.com:a/b.git",
        "text.replace(pattern, '[REDACTED]')",
        "The operator gets it with `n8nwright token E9dxr2yRL7hh4Sik`.",
    ],
)
def test_redact_value_without_secret_is_unchanged(value):
    assert redact_secrets(value) == value


@pytest.mark.parametrize(
    "template",
    [
        *("**API key:** %%", "- **Token**: `%%`", "| API key | %% |", "<b>Secret:</b> %%", "The API key is %%."),
        *("mysql -u root -p%% shop", "mysqldump -p'%%' shop", "sshpass -p %% ssh host", "deploy --token %% --force"),
        *("jwt.sign(claims, '%%')", "CREATE USER a IDENTIFIED BY '%%'"),
        *({key: "%%"} for key in ("token", "pass", "serviceKey", "priorAuthorization", "X-Partner-Key")),
    ],
)
def test_redact_secret_in_prose_or_command_replaces_only_the_secret(template):
    value = fill_template(template, SECRET)
    assert redact_secrets(value) == redact_secrets(redact_secrets(value)) == fill_template(template, REDACTED)
    assert restore_secrets(redact_secrets(value), value) == value


@pytest.mark.parametrize(
    "template",
    [
        *("password: %%", "user: ann\npassword: %%\nport: 1", "**Password:** %% (rotated monthly)", "TOKEN=%%"),
        *("mysql -p%%", "auth: { user: 'ann', pass: '%%' }", {"user": "ann", "pass": "%%"}),
        *({"apiKey": "%%"}, {"X-Token": "%%"}, {"token": "Bearer %%"}),
    ],
)
def test_redact_word_with_unambiguous_name_replaces_it(template):
    assert redact_secrets(fill_template(template, "correcthorse")) == fill_template(template, REDACTED)


@pytest.mark.parametrize(
    ("prefix", "hex_length"),
    [(f"pat{SECRET[:14]}.", 64), ("sbp_", 40), ("sb_secret_", 32), ("xkeysib-", 64), ("key-", 32)],
)
def test_redact_provider_key_without_name_replaces_it(prefix, hex_length):
    assert redact_secrets(f"see {prefix}{LONG_SECRET.encode().hex()[:hex_length]}, then") == f"see {REDACTED}, then"


@pytest.mark.parametrize(
    "value",
    [
        {"token": "Ethereum", "pass": "failed", "priorAuthorization": "Approved", "serviceKey": "billing"},
        "return { token: 'Ethereum', pass: 'failed', priorAuthorization: 'Approved', serviceKey: 'billing' };",
        "**API key:** create one. The password is stored elsewhere. Password: ask the administrator",
        "mysql -u root -p shop && mkdir -pv out; deploy --token $TOKEN",
        "const body = {\n  password: candidate\n};",
    ],
)
def test_redact_ordinary_value_with_secret_like_name_keeps_it(value):
    assert redact_secrets(value) == value


def test_redact_known_secret_is_replaced_in_keys_and_values():
    value = {"note": "a pa ss/word! b", "url": "?x=pa%20ss%2Fword%21", "pa ss/word!": 1}
    expected = {"note": f"a {REDACTED} b", "url": f"?x={REDACTED}", REDACTED: 1}
    assert redact_secrets(value, ["pa ss/word!", ""]) == expected


def test_redact_deeply_nested_secret_replaces_it():
    value = {"password": SECRET}
    for _ in range(3000):
        value = [value]
    redacted = redact_secrets(value)
    for _ in range(3000):
        redacted = redacted[0]
    assert redacted == {"password": REDACTED}


def test_secret_paths_prose_and_markers_are_ignored():
    parameters = {"a": [{"name": "token", "value": SECRET}], "password": "a random password", "secret": REDACTED}
    assert find_hardcoded_secret_paths(parameters) == [("a", 0, "value")]


def build_header(name, value):
    return {"name": name, "value": value}


def test_restore_reordered_list_items_keep_their_secrets():
    stored = [build_header("Authorization", f"Bearer {SECRET}"), build_header("X-Api-Key", OTHER_SECRET)]
    first, second = redact_secrets(stored)
    edited = [build_header("Accept", "*/*"), {**second, "note": "x"}, first]
    assert restore_secrets(edited, stored) == [build_header("Accept", "*/*"), {**stored[1], "note": "x"}, stored[0]]
    assert restore_secrets([second], stored) == [stored[1]]
    assert restore_secrets([first, build_header("X-Token", REDACTED)], stored) == [
        stored[0],
        build_header("X-Token", OTHER_SECRET),
    ]


def test_restore_reordered_lines_keep_their_secrets():
    lines = [f"const apiKey = '{SECRET}';", "run();", f"const password = '{OTHER_SECRET}';"]
    stored = "\n".join(lines)
    assert restore_secrets("\n".join(redact_secrets(lines[::-1])), stored) == "\n".join(lines[::-1])
    assert restore_secrets(f"{redact_secrets(stored)}\nfinish();", stored) == f"{stored}\nfinish();"


def test_restore_secrets_with_same_name_are_matched_by_line():
    lines = [
        f"get('https://a.example', {{token: '{SECRET}'}});",
        f"get('https://b.example', {{token: '{OTHER_SECRET}'}});",
    ]
    assert restore_secrets("\n".join(redact_secrets(lines[::-1])), "\n".join(lines)) == "\n".join(lines[::-1])


@pytest.mark.parametrize("marker", [REDACTED, "[REDACTED]", "Bearer [REDACTED]"])
def test_restore_marker_as_whole_value_returns_stored_value(marker):
    stored = {"authorization": f"Bearer {SECRET}", "password": 123456}
    assert restore_secrets({"authorization": marker, "password": REDACTED}, stored) == stored


@pytest.mark.parametrize(
    ("edited", "stored", "cause"),
    [
        ({"other": REDACTED}, {"token": SECRET}, "Cannot tell"),
        ({REDACTED: 1}, {"token": SECRET}, "Cannot tell"),
        (
            [build_header("token", REDACTED)],
            [build_header("token", SECRET), build_header("token", OTHER_SECRET)],
            "Cannot tell",
        ),
        (f"token = '{REDACTED}'", f"a(token = '{SECRET}'); b(token = '{OTHER_SECRET}')", "Cannot tell"),
        (f"token = '{REDACTED}'; password = '{REDACTED}'", f"token = '{SECRET}'", "Cannot tell"),
        ([build_header("Accept", REDACTED)], [build_header("token", SECRET)], "uncover"),
        (f"const greeting = '{REDACTED}'", f"const token = '{SECRET}'", "uncover"),
        (f"?token={REDACTED}", "token = 'first-1 second-2'", "uncover"),
    ],
)
def test_restore_ambiguous_or_exposing_marker_is_rejected(edited, stored, cause):
    with pytest.raises(N8nwrightError, match=cause):
        restore_secrets(edited, stored)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [REDACTED, "token", " = ", "=", "'", '"', "\n", "{{", "}}", "Bearer ", "<", ">", "x", "?", "\\"]
        ),
        max_size=9,
    )
)
def test_restore_any_edit_exposes_no_secret_and_saves_no_marker(fragments):
    try:
        saved = restore_secrets({"code": "".join(fragments)}, {"code": f"token = '{SECRET}'"})
    except N8nwrightError:
        assert REDACTED in fragments
    else:
        assert REDACTED not in saved["code"]
        assert SECRET not in redact_secrets(saved)["code"]


def test_markers_in_new_node_become_placeholders():
    node = {
        "name": "N",
        "notes": REDACTED,
        "parameters": {"list": [build_header("Authorization", f"Bearer {REDACTED}")]},
    }
    assert replace_markers_with_placeholders(node) == [("list", 0, "value")]
    assert node["parameters"]["list"][0]["value"] == "Bearer <__PLACEHOLDER_VALUE__secret__>"
    assert REDACTED not in json.dumps(node)


@needs_corpus
def test_redact_corpus_changes_few_nodes_and_round_trips():
    nodes = [node for record in load_corpus("workflows") for node in record["workflow"]["nodes"]]
    redacted = [node for node in nodes if redact_secrets(node) != node]
    assert 0 < len(redacted) < len(nodes) / 100
    assert all(restore_secrets(redact_secrets(node), node) == node for node in redacted)
