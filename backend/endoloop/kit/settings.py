"""Configuration, from `ENDOLOOP_*` environment variables."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    Field,
    FilePath,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationInfo,
)
from pydantic_core import PydanticCustomError
from pydantic_settings import BaseSettings, SettingsConfigDict

from endoloop.kit import keys
from endoloop.kit.folders import default_data_folder

Precision = Literal["auto", "float32", "bfloat16", "int8"]


def _url_of(*schemes: str) -> AfterValidator:
    """The refusal never quotes the URL, which holds a password."""

    def check(url: str) -> str:
        with suppress(ValueError):
            parts = urlsplit(url)
            if parts.scheme.partition("+")[0] in schemes and "://" in url and parts.port != 0:
                return url
        raise PydanticCustomError(
            "url",
            "Should look like {scheme}://user:password@host:port/…, with signs percent-encoded",
            {"scheme": schemes[0]},
        )

    return AfterValidator(check)


def _like(pattern: str, example: str) -> AfterValidator:
    def check(text: str) -> str:
        if re.fullmatch(pattern, text):
            return text
        raise PydanticCustomError("url", "Should look like {example}", {"example": example})

    return AfterValidator(check)


def _needing(*others: str) -> AfterValidator:
    """The others must be declared earlier."""

    def check(value: str, info: ValidationInfo) -> str:
        if missing := [f"ENDOLOOP_{each.upper()}" for each in others if not info.data.get(each)]:
            raise PydanticCustomError("needs", "Also set {names}", {"names": " and ".join(missing)})
        return value

    return AfterValidator(check)


_BucketUrl = Annotated[str, _like(r"s3://[a-z0-9.-]+(/\w[\w.-]*)*/?", "s3://bucket/folder")]
_Endpoint = Annotated[str, _like(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?/?", "https://host:port")]
_PublicUrl = Annotated[
    str,
    _like(r"https?://[^\s/?#@]+/?", "https://host, with no path"),
    AfterValidator(lambda url: url.rstrip("/")),
]
_Issuer = Annotated[
    str, _like(r"https://\S+|http://(localhost|127\.0\.0\.1)(:\d+)?(/\S*)?", "https://host/…")
]
_Sender = Annotated[str, _like(r".+@.+", "Endoloop <endoloop@host>")]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ENDOLOOP_", env_ignore_empty=True, frozen=True)

    data_dir: Annotated[Path, AfterValidator(Path.resolve)] = Field(
        default_factory=default_data_folder
    )
    database_url: Annotated[str, _url_of("postgresql", "postgres", "sqlite")] | None = None
    broker_url: Annotated[str, _url_of("redis", "rediss")] | None = None
    storage_url: _BucketUrl | None = None
    storage_endpoint: _Endpoint | None = None
    storage_region: str = "us-east-1"
    storage_access_key: str | None = None
    storage_secret_key: SecretStr | None = None
    storage_cache_bytes: PositiveInt = 50 * 10**9
    max_upload_bytes: PositiveInt = 200 * 10**9
    encoder: str | None = None
    """For new projects, as is `precision`."""
    precision: Precision = "auto"
    session_hours: PositiveFloat = 12
    clip_lease_s: PositiveFloat = 600
    job_lease_s: PositiveFloat = 60
    reserve_bytes: int = 2**30
    log_format: Literal["json", "text"] | None = None
    log_level: Literal["debug", "info", "warning", "error"] | None = None

    public_url: _PublicUrl | None = None
    ca_file: FilePath | None = None
    """Trusted beside the system's authorities."""

    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_issuer: Annotated[_Issuer, _needing("public_url", "oidc_client_id")] | None = None
    oidc_name: str = "your hospital account"
    oidc_scopes: str = "openid profile email"
    oidc_groups_claim: str = "groups"
    oidc_admin_groups: str = ""
    """Separated by semicolons, because a directory's names have commas."""
    oidc_surgeon_groups: str = ""
    oidc_physician_groups: str = ""
    oidc_researcher_groups: str = ""
    oidc_token_days: Annotated[float, Field(gt=0, le=3650)] = 30
    password_only_for: (
        Annotated[str, AfterValidator(str.casefold), _needing("oidc_issuer")] | None
    ) = None

    mail_from: _Sender | None = None
    smtp_url: (
        Annotated[str, _url_of("smtp", "smtps"), _needing("public_url", "mail_from")] | None
    ) = None

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.data_dir / keys.DATABASE}"

    @property
    def broker(self) -> str:
        # A file of its own, so that polling for messages never holds up a surgeon's answer.
        return self.broker_url or f"sqla+sqlite:///{self.data_dir / keys.BROKER}"
