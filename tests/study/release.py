"""Folders that minigraph 0.1.0 made, with its own notebooks and its own code.

The archive holds `solutions`, as released, and two learners' folders: `finished`, in which all 57
solutions were run, and `halfway`, in which those of lessons 01 to 03 were.
"""

import tarfile
from pathlib import Path

ARCHIVE = Path(__file__).with_name("release-0.1.0.tar.xz")


def unpack(name, into):
    with tarfile.open(ARCHIVE) as archive:
        members = [member for member in archive if member.name.split("/")[0] == name]
        archive.extractall(into, members, filter="data")
    return into / name
