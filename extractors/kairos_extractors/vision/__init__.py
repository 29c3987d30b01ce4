"""Objects, scenes, faces, text, chart values and events from one picture."""

from kairos_extractors.vision.looking import Sight, Vision
from kairos_extractors.vision.printed import Printed

__all__ = ["Printed", "Sight", "Vision"]
