"""Inputs and outputs as bytes: MessagePack, with numpy arrays. Unlike a pickle, it opens in any later release."""

from typing import Any

import msgpack
import numpy as np

from analytics.metrics import Undefined

ARRAY, TEXT_ARRAY, UNDEFINED = 1, 2, 3


def pack(value: Any) -> bytes:
    """Equal values give equal bytes, which is how equal jobs find each other."""
    return msgpack.packb(value, default=_extension, strict_types=True)


def unpack(data: bytes | memoryview) -> Any:
    return msgpack.unpackb(data, ext_hook=_from_extension)


def _extension(value: Any) -> Any:
    if isinstance(value, Undefined):
        return msgpack.ExtType(UNDEFINED, value.reason.encode())
    if isinstance(value, np.ndarray) and value.dtype.kind in "OU":
        return msgpack.ExtType(TEXT_ARRAY, pack(value.tolist()))
    if isinstance(value, np.ndarray):
        return msgpack.ExtType(ARRAY, pack([value.dtype.str, list(value.shape), value.tobytes()]))
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, tuple):
        return list(value)
    raise TypeError(f"A job cannot hold {type(value).__name__}.")


def _from_extension(code: int, data: bytes) -> Any:
    if code == UNDEFINED:
        return Undefined(data.decode())
    if code == TEXT_ARRAY:
        return np.array(unpack(data), dtype=object)
    dtype, shape, cells = unpack(data)
    return np.frombuffer(cells, dtype).reshape(shape)
