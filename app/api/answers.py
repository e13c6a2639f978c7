"""How arrays leave the server: as JSON tensors, as a stream of JSON lines, or as an .npz file."""

from base64 import b64encode
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing
from io import BytesIO
from typing import Any, Literal
from zipfile import ZipFile

import numpy as np
import orjson
from fastapi import HTTPException, Response
from fastapi.responses import JSONResponse, StreamingResponse

from cnncore import InputError
from cnncore.arrays import Array

from .. import limits
from ..apart import move_apart
from ..errors import OUT_OF_MEMORY
from ..workers import in_worker

Encoding = Literal["json", "float32", "int8"]
Json = dict[str, Any]

LITTLE_ENDIAN = {"float32": "<f4", "int8": "i1"}
PATH_ESCAPES = str.maketrans({"%": "%25", "/": "%2F", "\\": "%5C", ":": "%3A"})
LARGEST_LIGHT_TEXT, LARGEST_LIGHT_PACKED = 500_000, 4_000_000
"""In values. Either takes a few hundredths of a second to write, while all else waits."""


def afford_answer(size: int, encoding: Encoding, remedy: str) -> None:
    limits.ANSWER.check(size, "the answer would hold", remedy)
    if size > (LARGEST_LIGHT_TEXT if encoding == "json" else LARGEST_LIGHT_PACKED):
        move_apart()


def tensor(array: Array, encoding: Encoding = "json") -> Json:
    """Integers (selections) always come as plain values, and masks as exact 0s and 1s."""
    shape = array.shape
    if array.dtype == bool:
        if encoding == "int8":
            return _packed(array, "int8") | {"scale": 1.0}
        array = array.astype(np.int8)
    if encoding == "json" or array.dtype.kind != "f":
        return {"shape": shape, "values": np.ascontiguousarray(array) if shape else array[()]}
    if encoding == "float32":
        return _packed(array, "float32")
    scale = float(np.abs(array).max(initial=0)) / 127 or 1.0
    return _packed(np.rint(array.astype(np.float64) * (1 / scale)), "int8") | {"scale": scale}


def tensors(arrays: Mapping[str, Array], encoding: Encoding) -> Json:
    return {name: tensor(array, encoding) for name, array in arrays.items()}


def _packed(array: Array, dtype: str) -> Json:
    text = b64encode(array.astype(LITTLE_ENDIAN[dtype], copy=False).tobytes()).decode()
    return {"shape": array.shape, "dtype": dtype, "base64": text}


def dump(content: Any) -> bytes:
    return orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY)


class Answer(JSONResponse):
    def render(self, content: Any) -> bytes:
        return dump(content)


class Lines(StreamingResponse):
    """NDJSON. The last line has `"done": true`, and `"error"` if the work failed on the way."""

    media_type = "application/x-ndjson"

    def __init__(self, reports: AsyncGenerator[Json, None], status_code: int = 200) -> None:
        # The header asks a reverse proxy to pass each line on as it comes.
        super().__init__(self._encode(reports), status_code, {"X-Accel-Buffering": "no"})

    @staticmethod
    async def _encode(reports: AsyncGenerator[Json, None]) -> AsyncIterator[bytes]:
        try:
            async with aclosing(reports):
                async for report in reports:
                    is_large = _values_in(report) > LARGEST_LIGHT_TEXT
                    yield await in_worker(_line, report) if is_large else _line(report)
        except InputError as error:
            yield _line({"done": True, "error": str(error)})
        except HTTPException as error:
            yield _line({"done": True, "error": error.detail})
        except MemoryError:
            yield _line({"done": True, "error": OUT_OF_MEMORY})


def _line(report: Json) -> bytes:
    return dump(report) + b"\n"


def _values_in(part: Any) -> int:
    if isinstance(part, dict | list):
        return sum(map(_values_in, part.values() if isinstance(part, dict) else part))
    return part.size if isinstance(part, np.ndarray) else 1


def npz_key(*parts: str) -> str:
    """Join names with "/", so escaped that no layer's name can act as a path when unzipped."""
    escaped = (part.translate(PATH_ESCAPES) for part in parts)
    return "/".join(part if part.strip(".") else part.replace(".", "%2E") for part in escaped)


def npz(arrays: Mapping[str, Array], filename: str) -> Response:
    # np.savez takes names as keyword arguments, and a layer may be called "file".
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array)
    headers = {"Content-Disposition": f'attachment; filename="{filename}"'}
    return Response(file.getvalue(), media_type="application/zip", headers=headers)
