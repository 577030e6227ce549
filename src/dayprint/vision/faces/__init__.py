"""Find the faces in a picture, measure them, and describe them for grouping."""

from dayprint.vision.faces.descriptors import DescriptorName
from dayprint.vision.faces.finder import MEASURES, Face, FaceFinder

__all__ = ["MEASURES", "DescriptorName", "Face", "FaceFinder"]
