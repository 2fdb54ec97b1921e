"""Settings from the environment and `.env`."""

from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from dotenv import dotenv_values
from pydantic import AfterValidator, AnyHttpUrl, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.runtime.network import export_network_settings
from engines.errors import CareRelayError
from engines.model_cache import DEFAULT_CACHE
from engines.resources import TextResources
from engines.speech.model import DEFAULT_SIZE, OFF, SIZES
from engines.text.encoder_cache import DEFAULT_ENCODER, load_encoder
from engines.trainable import Kind
from jobs.config import WorkerConfig
from storage.tables.models import ENGINES

PREFIX = "CARERELAY_"


def _redis_url(url: SecretStr) -> SecretStr:
    if not url.get_secret_value().startswith(("redis://", "rediss://", "unix://")):
        raise ValueError("it must begin with redis://")
    try:
        _ = urlsplit(url.get_secret_value()).port
    except ValueError:
        # Its own words would quote part of a password that has a slash in it.
        raise ValueError("its port must be a number, and a password must be percent-encoded") from None
    return url


def _speech_model(model: str) -> str:
    if model.lower() in (OFF, *SIZES):
        return model.lower()
    if "/" not in model and not Path(model).is_dir():
        raise ValueError(f"it must be {', '.join(SIZES)} or {OFF}, or a Whisper model's full name or folder")
    return model


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    token: SecretStr | None = None
    owner: Annotated[int, Field(gt=0, lt=2**53)] | None = None
    data: Path = Path("data")
    api_url: AnyHttpUrl = AnyHttpUrl("https://api.telegram.org")
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8080
    webhook_url: AnyHttpUrl | None = None
    console_url: AnyHttpUrl | None = None
    metrics_key: SecretStr | None = None
    queue_url: Annotated[SecretStr, AfterValidator(_redis_url)] | None = None
    server_url: AnyHttpUrl | None = None
    worker_key: SecretStr | None = None
    encoder: str = DEFAULT_ENCODER
    speech_model: Annotated[str, AfterValidator(_speech_model)] = DEFAULT_SIZE
    cache: Path = DEFAULT_CACHE
    router_model: Kind | None = None
    doctors_model: Kind | None = None
    helpers_model: Kind | None = None
    acceptance_model: Kind | None = None

    @classmethod
    def only(cls, **given: Any) -> Self:
        """Returns the defaults and what is given, whatever the environment and .env say."""
        values: dict[str, Any] = {name: field.default for name, field in cls.model_fields.items()}
        values.update(given, _env_file=None)
        return cls(**values)

    @property
    def worker_config(self) -> WorkerConfig:
        queue_url, key = (secret.get_secret_value() if secret else None for secret in (self.queue_url, self.worker_key))
        server_url = str(self.server_url) if self.server_url else None
        return WorkerConfig(self.data.resolve(), self.encoder, self.cache, self.pins, queue_url, server_url, key)

    def load_resources(self) -> TextResources:
        return TextResources.load(load_encoder(self.encoder, self.cache), self.data)

    @property
    def pins(self) -> dict[str, Kind | None]:
        return {name: getattr(self, f"{name}_model") for name in ENGINES}


def load_settings() -> Settings:
    """Returns the settings, and exports the proxies and the model mirror of `.env` to the environment."""
    try:
        export_network_settings(dotenv_values(".env", encoding="utf-8-sig"))
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        raise CareRelayError(f"{PREFIX}{str(problem['loc'][0]).upper()}: {problem['msg']}.") from None
    except UnicodeDecodeError:
        raise CareRelayError(".env is not UTF-8. Save it as UTF-8.") from None
