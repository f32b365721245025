"""Reads users' files into a snapshot."""

from world.reading.limits import MOST_BYTES, check_size
from world.reading.progress import Progress, Stage
from world.reading.reader import read
from world.reading.upload import Column, Imported, Upload

__all__ = ["MOST_BYTES", "Column", "Imported", "Progress", "Stage", "Upload", "check_size", "read"]
