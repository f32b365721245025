"""Reads users' files into a snapshot."""

from world.reading.limits import MOST_BYTES
from world.reading.reader import read
from world.reading.upload import Column, Imported, Upload

__all__ = ["MOST_BYTES", "Column", "Imported", "Upload", "read"]
