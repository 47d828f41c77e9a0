"""The bot's settings, read from the environment or a `.env` file."""

from typing import Annotated, Self

from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from turnkeeper.store.shards import Shards
from turnkeeper_rules.refusal import Refused


class Settings(BaseSettings):
    """The settings. A field's description ends its error message: "SHARD_COUNT must be ..."."""

    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    discord_token: SecretStr = Field(
        default=SecretStr(""), description="the token alone, as copied from the portal's Bot page"
    )
    database_url: SecretStr = SecretStr("sqlite:///turnkeeper.db")
    shard_count: int = Field(
        default=1, ge=1, le=10_000, description="a whole number from 1 to 10000"
    )
    shard_ids: Annotated[tuple[int, ...], NoDecode] = Field(
        default=(), description="numbers with commas between them, such as 0,1"
    )
    commands_per_minute: int = Field(
        default=120, ge=0, description="a whole number, or 0 for no limit"
    )

    @property
    def shards(self) -> Shards:
        """The shards that this process runs: all of them, unless SHARD_IDS is set."""
        ids = set(self.shard_ids) or range(self.shard_count)
        return Shards(self.shard_count, tuple(sorted(ids)))

    @field_validator("discord_token", mode="before")
    @classmethod
    def _check_token(cls, token: object) -> object:
        """Strip the token, and reject characters that cannot go in an HTTP header."""
        if isinstance(token, str):
            token = token.strip()
            if not all("!" <= character <= "~" for character in token):
                raise ValueError
        return token

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _split_shard_ids(cls, ids: object) -> object:
        return ids.split(",") if isinstance(ids, str) else ids

    @model_validator(mode="after")
    def _check_shard_ids(self) -> Self:
        if not all(0 <= each < self.shard_count for each in self.shard_ids):
            raise ValueError(
                f"SHARD_IDS must be from 0 to {self.shard_count - 1}, "
                f"since SHARD_COUNT is {self.shard_count}."
            )
        return self


def load() -> Settings:
    """Read the settings. A refusal never repeats a value, which may be a misplaced secret."""
    try:
        return Settings()
    except ValidationError as error:
        raise Refused(" ".join(dict.fromkeys(_error_messages(error)))) from None
    except (OSError, UnicodeError):
        raise Refused("The .env file cannot be read. It must be readable text, in UTF-8.") from None


def _error_messages(error: ValidationError) -> list[str]:
    return [
        f"{str(location[0]).upper()} must be {Settings.model_fields[str(location[0])].description}."
        if (location := each["loc"])
        else str(each["ctx"]["error"])
        for each in error.errors()
    ]
