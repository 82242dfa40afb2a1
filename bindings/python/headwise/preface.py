"""How a model file and a detector tree's file both begin. core/preface.pxd checks it."""

import struct
import zlib

PREFACE = struct.Struct("<4sII")  # magic, version, and the checksum of all that follows


def with_preface(magic: bytes, version: int, body: bytes) -> bytes:
    return PREFACE.pack(magic, version, zlib.adler32(body)) + body
