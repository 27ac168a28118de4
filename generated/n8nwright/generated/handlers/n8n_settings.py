"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_settings as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.services.management import access_checks
from n8nwright.tools.binding import Binding
from n8nwright.tools.management import overrides
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_settings_get_ldap": bind_operation(
        inputs.N8NSettingsGetLdapInput,
        Operation(
            "n8n_settings_get_ldap",
            {
                "2.34.6": Route("GET /settings/ldap"),
                "2.41.1": Route("GET /settings/ldap"),
            },
            plan="the Business or Enterprise plan",
            secrets=["bindingAdminPassword"],
        ),
    ),
    "n8n_settings_update_ldap": bind_operation(
        inputs.N8NSettingsUpdateLdapInput,
        Operation(
            "n8n_settings_update_ldap",
            {
                "2.34.6": Route(
                    "PUT /settings/ldap",
                    body={
                        "loginEnabled": "loginEnabled",
                        "loginLabel": "loginLabel",
                        "connectionUrl": "connectionUrl",
                        "allowUnauthorizedCerts": "allowUnauthorizedCerts",
                        "connectionSecurity": "connectionSecurity",
                        "connectionPort": "connectionPort",
                        "baseDn": "baseDn",
                        "bindingAdminDn": "bindingAdminDn",
                        "bindingAdminPassword": "bindingAdminPassword",
                        "firstNameAttribute": "firstNameAttribute",
                        "lastNameAttribute": "lastNameAttribute",
                        "emailAttribute": "emailAttribute",
                        "loginIdAttribute": "loginIdAttribute",
                        "ldapIdAttribute": "ldapIdAttribute",
                        "userFilter": "userFilter",
                        "synchronizationEnabled": "synchronizationEnabled",
                        "synchronizationInterval": "synchronizationInterval",
                        "searchPageSize": "searchPageSize",
                        "searchTimeout": "searchTimeout",
                        "enforceEmailUniqueness": "enforceEmailUniqueness",
                    },
                ),
                "2.41.1": Route(
                    "PUT /settings/ldap",
                    body={
                        "loginEnabled": "loginEnabled",
                        "loginLabel": "loginLabel",
                        "connectionUrl": "connectionUrl",
                        "allowUnauthorizedCerts": "allowUnauthorizedCerts",
                        "connectionSecurity": "connectionSecurity",
                        "connectionPort": "connectionPort",
                        "baseDn": "baseDn",
                        "bindingAdminDn": "bindingAdminDn",
                        "bindingAdminPassword": "bindingAdminPassword",
                        "firstNameAttribute": "firstNameAttribute",
                        "lastNameAttribute": "lastNameAttribute",
                        "emailAttribute": "emailAttribute",
                        "loginIdAttribute": "loginIdAttribute",
                        "ldapIdAttribute": "ldapIdAttribute",
                        "userFilter": "userFilter",
                        "synchronizationEnabled": "synchronizationEnabled",
                        "synchronizationInterval": "synchronizationInterval",
                        "searchPageSize": "searchPageSize",
                        "searchTimeout": "searchTimeout",
                        "enforceEmailUniqueness": "enforceEmailUniqueness",
                    },
                ),
            },
            writes=True,
            plan="the Business or Enterprise plan",
            secrets=["bindingAdminPassword"],
        ),
        override=overrides.merge_stored_fields,
    ),
    "n8n_settings_list_ldap_syncs": bind_operation(
        inputs.N8NSettingsListLdapSyncsInput,
        Operation(
            "n8n_settings_list_ldap_syncs",
            {
                "2.34.6": Route("GET /settings/ldap/sync", query={"limit": "limit", "cursor": "cursor"}),
                "2.41.1": Route("GET /settings/ldap/sync", query={"limit": "limit", "cursor": "cursor"}),
            },
            is_list=True,
            plan="the Business or Enterprise plan",
        ),
    ),
    "n8n_settings_sync_ldap": bind_operation(
        inputs.N8NSettingsSyncLdapInput,
        Operation(
            "n8n_settings_sync_ldap",
            {
                "2.34.6": Route("POST /settings/ldap/sync", body={"type": "type"}),
                "2.41.1": Route("POST /settings/ldap/sync", body={"type": "type"}),
            },
            writes=True,
            plan="the Business or Enterprise plan",
        ),
    ),
    "n8n_settings_get_otel": bind_operation(
        inputs.N8NSettingsGetOtelInput,
        Operation(
            "n8n_settings_get_otel",
            {
                "2.34.6": Route("GET /settings/otel"),
                "2.41.1": Route("GET /settings/otel"),
            },
            secrets=["exporterHeaders"],
        ),
    ),
    "n8n_settings_update_otel": bind_operation(
        inputs.N8NSettingsUpdateOtelInput,
        Operation(
            "n8n_settings_update_otel",
            {
                "2.34.6": Route(
                    "PUT /settings/otel",
                    body={
                        "enabled": "enabled",
                        "exporterEndpoint": "exporterEndpoint",
                        "exporterTracingPath": "exporterTracingPath",
                        "exporterServiceName": "exporterServiceName",
                        "exporterHeaders": "exporterHeaders",
                        "tracesSampleRate": "tracesSampleRate",
                        "startupConnectivityTimeoutMs": "startupConnectivityTimeoutMs",
                        "includeNodeSpans": "includeNodeSpans",
                        "injectOutbound": "injectOutbound",
                        "productionExecutionsOnly": "productionExecutionsOnly",
                    },
                ),
                "2.41.1": Route(
                    "PUT /settings/otel",
                    body={
                        "enabled": "enabled",
                        "exporterProtocol": "exporterProtocol",
                        "exporterEndpoint": "exporterEndpoint",
                        "exporterTracingPath": "exporterTracingPath",
                        "exporterServiceName": "exporterServiceName",
                        "exporterHeaders": "exporterHeaders",
                        "tracesSampleRate": "tracesSampleRate",
                        "startupConnectivityTimeoutMs": "startupConnectivityTimeoutMs",
                        "includeNodeSpans": "includeNodeSpans",
                        "injectOutbound": "injectOutbound",
                        "productionExecutionsOnly": "productionExecutionsOnly",
                    },
                ),
            },
            writes=True,
            secrets=["exporterHeaders"],
        ),
        access_check=access_checks.require_all_workflows,
        override=overrides.merge_stored_fields,
    ),
    "n8n_settings_test_otel": bind_operation(
        inputs.N8NSettingsTestOtelInput,
        Operation(
            "n8n_settings_test_otel",
            {
                "2.34.6": Route(
                    "POST /settings/otel/test-trace",
                    body={
                        "exporterEndpoint": "exporterEndpoint",
                        "exporterTracingPath": "exporterTracingPath",
                        "exporterServiceName": "exporterServiceName",
                        "exporterHeaders": "exporterHeaders",
                        "startupConnectivityTimeoutMs": "startupConnectivityTimeoutMs",
                    },
                ),
                "2.41.1": Route(
                    "POST /settings/otel/test-trace",
                    body={
                        "exporterProtocol": "exporterProtocol",
                        "exporterEndpoint": "exporterEndpoint",
                        "exporterTracingPath": "exporterTracingPath",
                        "exporterServiceName": "exporterServiceName",
                        "exporterHeaders": "exporterHeaders",
                        "startupConnectivityTimeoutMs": "startupConnectivityTimeoutMs",
                    },
                ),
            },
            writes=True,
            secrets=["exporterHeaders"],
        ),
    ),
    "n8n_settings_get_security_policy": bind_operation(
        inputs.N8NSettingsGetSecurityPolicyInput,
        Operation(
            "n8n_settings_get_security_policy",
            {
                "2.34.6": Route("GET /settings/security-policy"),
                "2.41.1": Route("GET /settings/security-policy"),
            },
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_settings_update_security_policy": bind_operation(
        inputs.N8NSettingsUpdateSecurityPolicyInput,
        Operation(
            "n8n_settings_update_security_policy",
            {
                "2.34.6": Route(
                    "PUT /settings/security-policy",
                    body={
                        "personalSpacePublishing": "personalSpacePublishing",
                        "personalSpaceSharing": "personalSpaceSharing",
                        "redactionEnforcement": "redactionEnforcement",
                    },
                ),
                "2.41.1": Route(
                    "PUT /settings/security-policy",
                    body={
                        "personalSpacePublishing": "personalSpacePublishing",
                        "personalSpaceSharing": "personalSpaceSharing",
                        "redactionEnforcement": "redactionEnforcement",
                    },
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
        override=overrides.merge_stored_fields,
    ),
    "n8n_settings_get_oidc": bind_operation(
        inputs.N8NSettingsGetOidcInput,
        Operation(
            "n8n_settings_get_oidc",
            {
                "2.34.6": Route("GET /settings/sso/oidc"),
                "2.41.1": Route("GET /settings/sso/oidc"),
            },
            plan="a paid plan, such as Enterprise",
            secrets=["clientSecret"],
        ),
    ),
    "n8n_settings_update_oidc": bind_operation(
        inputs.N8NSettingsUpdateOidcInput,
        Operation(
            "n8n_settings_update_oidc",
            {
                "2.34.6": Route(
                    "PUT /settings/sso/oidc",
                    body={
                        "clientId": "clientId",
                        "clientSecret": "clientSecret",
                        "discoveryEndpoint": "discoveryEndpoint",
                        "loginEnabled": "loginEnabled",
                        "prompt": "prompt",
                        "authenticationContextClassReference": "authenticationContextClassReference",
                        "additionalScopes": "additionalScopes",
                        "emailVerifiedRequired": "emailVerifiedRequired",
                        "rpInitiatedLogoutEnabled": "rpInitiatedLogoutEnabled",
                    },
                ),
                "2.41.1": Route(
                    "PUT /settings/sso/oidc",
                    body={
                        "clientId": "clientId",
                        "clientSecret": "clientSecret",
                        "discoveryEndpoint": "discoveryEndpoint",
                        "loginEnabled": "loginEnabled",
                        "prompt": "prompt",
                        "authenticationContextClassReference": "authenticationContextClassReference",
                        "additionalScopes": "additionalScopes",
                        "emailVerifiedRequired": "emailVerifiedRequired",
                        "rpInitiatedLogoutEnabled": "rpInitiatedLogoutEnabled",
                    },
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
            secrets=["clientSecret"],
        ),
        override=overrides.merge_stored_fields,
    ),
    "n8n_settings_get_saml": bind_operation(
        inputs.N8NSettingsGetSamlInput,
        Operation(
            "n8n_settings_get_saml",
            {
                "2.34.6": Route("GET /settings/sso/saml"),
                "2.41.1": Route("GET /settings/sso/saml"),
            },
            plan="the Business or Enterprise plan",
            secrets=["signingPrivateKey"],
        ),
    ),
    "n8n_settings_update_saml": bind_operation(
        inputs.N8NSettingsUpdateSamlInput,
        Operation(
            "n8n_settings_update_saml",
            {
                "2.34.6": Route(
                    "PUT /settings/sso/saml",
                    body={
                        "mapping": "mapping",
                        "metadata": "metadata",
                        "metadataUrl": "metadataUrl",
                        "ignoreSSL": "ignoreSSL",
                        "loginBinding": "loginBinding",
                        "loginEnabled": "loginEnabled",
                        "loginLabel": "loginLabel",
                        "authnRequestsSigned": "authnRequestsSigned",
                        "wantAssertionsSigned": "wantAssertionsSigned",
                        "wantMessageSigned": "wantMessageSigned",
                        "signingPrivateKey": "signingPrivateKey",
                        "signingCertificate": "signingCertificate",
                        "acsBinding": "acsBinding",
                        "signatureConfig": "signatureConfig",
                        "relayState": "relayState",
                    },
                ),
                "2.41.1": Route(
                    "PUT /settings/sso/saml",
                    body={
                        "mapping": "mapping",
                        "metadata": "metadata",
                        "metadataUrl": "metadataUrl",
                        "ignoreSSL": "ignoreSSL",
                        "loginBinding": "loginBinding",
                        "loginEnabled": "loginEnabled",
                        "loginLabel": "loginLabel",
                        "authnRequestsSigned": "authnRequestsSigned",
                        "wantAssertionsSigned": "wantAssertionsSigned",
                        "wantMessageSigned": "wantMessageSigned",
                        "signingPrivateKey": "signingPrivateKey",
                        "signingCertificate": "signingCertificate",
                        "acsBinding": "acsBinding",
                        "signatureConfig": "signatureConfig",
                        "relayState": "relayState",
                    },
                ),
            },
            writes=True,
            plan="the Business or Enterprise plan",
            secrets=["signingPrivateKey"],
        ),
        override=overrides.merge_stored_fields,
    ),
}
