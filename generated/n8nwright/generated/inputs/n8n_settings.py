"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NSettingsGetLdapInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )


class N8NSettingsUpdateLdapInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    login_enabled: Annotated[bool | None, Field(alias="loginEnabled")] = None
    login_label: Annotated[str | None, Field(alias="loginLabel")] = None
    connection_url: Annotated[str | None, Field(alias="connectionUrl")] = None
    allow_unauthorized_certs: Annotated[bool | None, Field(alias="allowUnauthorizedCerts")] = None
    connection_security: Annotated[Literal["none", "tls", "startTls"] | None, Field(alias="connectionSecurity")] = None
    connection_port: Annotated[int | None, Field(alias="connectionPort")] = None
    base_dn: Annotated[str | None, Field(alias="baseDn")] = None
    binding_admin_dn: Annotated[str | None, Field(alias="bindingAdminDn")] = None
    binding_admin_password: Annotated[str | None, Field(alias="bindingAdminPassword")] = None
    first_name_attribute: Annotated[str | None, Field(alias="firstNameAttribute")] = None
    last_name_attribute: Annotated[str | None, Field(alias="lastNameAttribute")] = None
    email_attribute: Annotated[str | None, Field(alias="emailAttribute")] = None
    login_id_attribute: Annotated[str | None, Field(alias="loginIdAttribute")] = None
    ldap_id_attribute: Annotated[str | None, Field(alias="ldapIdAttribute")] = None
    user_filter: Annotated[str | None, Field(alias="userFilter")] = None
    synchronization_enabled: Annotated[bool | None, Field(alias="synchronizationEnabled")] = None
    synchronization_interval: Annotated[int | None, Field(alias="synchronizationInterval")] = None
    search_page_size: Annotated[int | None, Field(alias="searchPageSize")] = None
    search_timeout: Annotated[int | None, Field(alias="searchTimeout")] = None
    enforce_email_uniqueness: Annotated[bool | None, Field(alias="enforceEmailUniqueness")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NSettingsListLdapSyncsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None


class N8NSettingsSyncLdapInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["live", "dry"]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NSettingsGetOtelInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )


class N8NSettingsUpdateOtelInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    enabled: bool | None = None
    exporter_protocol: Annotated[Literal["http/protobuf", "grpc"], Field(alias="exporterProtocol")] = "http/protobuf"
    exporter_endpoint: Annotated[str | None, Field(alias="exporterEndpoint")] = None
    exporter_tracing_path: Annotated[str | None, Field(alias="exporterTracingPath")] = None
    exporter_service_name: Annotated[str | None, Field(alias="exporterServiceName", min_length=1)] = None
    exporter_headers: Annotated[str | None, Field(alias="exporterHeaders")] = None
    traces_sample_rate: Annotated[float | None, Field(alias="tracesSampleRate", ge=0.0, le=1.0)] = None
    startup_connectivity_timeout_ms: Annotated[int | None, Field(alias="startupConnectivityTimeoutMs", ge=0)] = None
    include_node_spans: Annotated[bool | None, Field(alias="includeNodeSpans")] = None
    inject_outbound: Annotated[bool | None, Field(alias="injectOutbound")] = None
    production_executions_only: Annotated[bool | None, Field(alias="productionExecutionsOnly")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NSettingsTestOtelInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    exporter_protocol: Annotated[Literal["http/protobuf", "grpc"], Field(alias="exporterProtocol")] = "http/protobuf"
    exporter_endpoint: Annotated[str, Field(alias="exporterEndpoint")]
    exporter_tracing_path: Annotated[str, Field(alias="exporterTracingPath")]
    exporter_service_name: Annotated[str, Field(alias="exporterServiceName", min_length=1)]
    exporter_headers: Annotated[str, Field(alias="exporterHeaders")]
    startup_connectivity_timeout_ms: Annotated[int, Field(alias="startupConnectivityTimeoutMs", ge=0)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NSettingsGetSecurityPolicyInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )


class N8NSettingsUpdateSecurityPolicyRedactionEnforcement(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    floor: Literal["off", "production", "all"]


class N8NSettingsUpdateSecurityPolicyInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    personal_space_publishing: Annotated[bool | None, Field(alias="personalSpacePublishing")] = None
    personal_space_sharing: Annotated[bool | None, Field(alias="personalSpaceSharing")] = None
    redaction_enforcement: Annotated[
        N8NSettingsUpdateSecurityPolicyRedactionEnforcement | None, Field(alias="redactionEnforcement")
    ] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NSettingsGetOidcInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )


class N8NSettingsUpdateOidcInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    client_id: Annotated[str | None, Field(alias="clientId", min_length=1)] = None
    client_secret: Annotated[str | None, Field(alias="clientSecret", min_length=1)] = None
    discovery_endpoint: Annotated[str | None, Field(alias="discoveryEndpoint")] = None
    login_enabled: Annotated[bool | None, Field(alias="loginEnabled")] = None
    prompt: Literal["none", "login", "consent", "select_account", "create"] | None = None
    authentication_context_class_reference: Annotated[
        list[str] | None, Field(alias="authenticationContextClassReference")
    ] = None
    additional_scopes: Annotated[str | None, Field(alias="additionalScopes")] = None
    email_verified_required: Annotated[bool | None, Field(alias="emailVerifiedRequired")] = None
    rp_initiated_logout_enabled: Annotated[bool | None, Field(alias="rpInitiatedLogoutEnabled")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NSettingsGetSamlInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )


class N8NSettingsUpdateSamlMapping(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    email: str
    first_name: Annotated[str, Field(alias="firstName")]
    last_name: Annotated[str, Field(alias="lastName")]
    user_principal_name: Annotated[str, Field(alias="userPrincipalName")]
    n8n_instance_role: Annotated[str, Field(alias="n8nInstanceRole")]
    n8n_project_roles: Annotated[list[str], Field(alias="n8nProjectRoles")]


class N8NSettingsUpdateSamlSignatureConfigLocation(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    reference: str
    action: Literal["before", "after", "prepend", "append"]


class N8NSettingsUpdateSamlSignatureConfig(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    prefix: str
    location: N8NSettingsUpdateSamlSignatureConfigLocation


class N8NSettingsUpdateSamlInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    mapping: N8NSettingsUpdateSamlMapping | None = None
    metadata: str | None = None
    metadata_url: Annotated[str | None, Field(alias="metadataUrl")] = None
    ignore_ssl: Annotated[bool | None, Field(alias="ignoreSSL")] = None
    login_binding: Annotated[Literal["redirect", "post"] | None, Field(alias="loginBinding")] = None
    login_enabled: Annotated[bool | None, Field(alias="loginEnabled")] = None
    login_label: Annotated[str | None, Field(alias="loginLabel")] = None
    authn_requests_signed: Annotated[bool | None, Field(alias="authnRequestsSigned")] = None
    want_assertions_signed: Annotated[bool | None, Field(alias="wantAssertionsSigned")] = None
    want_message_signed: Annotated[bool | None, Field(alias="wantMessageSigned")] = None
    signing_private_key: Annotated[str | None, Field(alias="signingPrivateKey")] = None
    signing_certificate: Annotated[str | None, Field(alias="signingCertificate")] = None
    acs_binding: Annotated[Literal["redirect", "post"] | None, Field(alias="acsBinding")] = None
    signature_config: Annotated[N8NSettingsUpdateSamlSignatureConfig | None, Field(alias="signatureConfig")] = None
    relay_state: Annotated[str | None, Field(alias="relayState")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
