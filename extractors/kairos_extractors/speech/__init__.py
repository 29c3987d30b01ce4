"""Everything that is heard: who said what and when, and sounds that tell of an event."""

from kairos_extractors.speech.heard import Heard, SoundEvent, Utterance, Word
from kairos_extractors.speech.listener import Listener

__all__ = ["Heard", "Listener", "SoundEvent", "Utterance", "Word"]
