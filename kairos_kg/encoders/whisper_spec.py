"""The sizes and special tokens of an exported Whisper."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WhisperSpec:
    """An English-only model has no `task` and no `languages`. Tokens of text come before `end`."""

    layers: int
    heads: int
    head_width: int
    positions: int
    start: int
    end: int
    previous: int
    task: list[int]
    untimed: int
    languages: dict[str, int]
    suppressed: list[int]

    def memory(self, kind: str) -> list[str]:
        """The graphs' names for each layer's keys and values, of "sound" or of "text"."""
        return [f"{kind}_{part}_{n}" for n in range(self.layers) for part in ("keys", "values")]
