"""What an operator can set, on the command line or as CONVSCOPE_* variables."""

from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, FilePath, HttpUrl
from pydantic_settings import BaseSettings, SettingsConfigDict

from .cores import usable_cores

MOST_WORKERS_UNASKED = 8
ORIGINS = r"^ *(https?://[A-Za-z0-9*.\-]+(:[0-9]+)?/?([ ,]+|$))*$"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CONVSCOPE_", env_ignore_empty=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    data_dir: Path = Field(default_factory=lambda: user_data_path("convscope", appauthor=False))
    model: FilePath | None = None
    public_url: HttpUrl | None = None
    class_code: str | None = Field(None, min_length=8, max_length=200, pattern=r"^[!-~][ -~]*$")
    embed_origins: str = Field("", pattern=ORIGINS)
    workers: int = Field(
        default_factory=lambda: min(usable_cores(), MOST_WORKERS_UNASKED), ge=1, le=256
    )
    owner_quota_mb: float = Field(500, gt=0)
    total_quota_mb: float = Field(20_000, gt=0)
    log_level: Literal["debug", "info", "warning"] = "info"

    @property
    def path_prefix(self) -> str:
        return (self.public_url.path or "").rstrip("/") if self.public_url else ""
