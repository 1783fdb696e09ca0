"""The base of all our data."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """An immutable record. Its validator is built on first use, which keeps start-up short."""

    model_config = ConfigDict(frozen=True, defer_build=True)
