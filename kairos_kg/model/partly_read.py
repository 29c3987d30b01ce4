"""How an extractor says that it read a document without one of its models."""

from kairos_kg.model.errors import ModelError
from kairos_kg.model.evidence import Evidence


class PartlyReadError(ModelError):
    """`evidence` is what the other models found. It is kept, but never taken to be up to date."""

    def __init__(self, cause: str, evidence: Evidence) -> None:
        super().__init__(cause, evidence)
        self.cause, self.evidence = cause, evidence

    def __str__(self) -> str:
        return self.cause
