"""The JSON bodies that the API takes and gives. Their descriptions appear in its reference."""

from pydantic import BaseModel, ConfigDict, Field

from kairos_kg.model.conflicts import DEFAULT_HYPOTHESES, DEFAULT_SIZE


class Failure(BaseModel):
    file: str
    line: int | None
    cause: str


class Uploaded(BaseModel):
    case: str
    documents: list[str] = Field(description="The names of all that the case now has.")
    events: int = Field(description="How many events the case now has.")
    failures: list[Failure] = Field(description="Files that were left out. The others are stored.")
    warnings: list[str]


class RunOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    use: str | None = Field(
        default=None, description="A stored or built-in schema to use, by name."
    )
    top: int | None = Field(default=None, ge=0, description="How many leaf steps to predict.")


class ClaimOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    topics: str = Field(description="The text of a topics file, or empty for the default topics.")


class TrustOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pattern: str = Field(description="A document's name, or a pattern such as blogs/*.")
    trust: float | None = Field(description="From 0 to 1, or null to take the setting back.")


class HypothesisOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    need: str | None = Field(default=None, description="The text of an information need.")
    top: int = DEFAULT_HYPOTHESES
    size: int = DEFAULT_SIZE
