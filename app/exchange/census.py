"""Count a protobuf's fields without parsing it. Parsed, two bytes can take hundreds."""

from typing import Any

from ..limits import Limit

FIELDS = Limit(1_000_000, "fields")
VARINT, DELIMITED = 0, 2
FIXED_WIDTHS = {1: 8, 5: 4}


def check_field_count(file: bytes, descriptor: Any) -> None:
    """A damaged file raises a LookupError or a ValueError."""
    count, messages = 0, [(0, len(file), descriptor)]
    while messages:
        place, end, message = messages.pop()
        while place < end:
            tag, place = _varint(file, place)
            count += 1
            if tag & 7 == VARINT:
                _, place = _varint(file, place)
            elif tag & 7 == DELIMITED:
                length, start = _varint(file, place)
                place, field = start + length, message.fields_by_number.get(tag >> 3)
                if field and field.message_type:
                    messages.append((start, place, field.message_type))
                elif field and field.type in (field.TYPE_INT64, field.TYPE_UINT64):
                    count += length  # packed, where one byte can become eight
            else:
                place += FIXED_WIDTHS[tag & 7]
            if place > end:
                raise ValueError("a field runs past the end of its message")
            FIELDS.check(count, "the file has at least", "export a smaller model")


def _varint(file: bytes, start: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    value = 0
    for offset in range(10):
        value |= (file[start + offset] & 127) << 7 * offset
        if file[start + offset] < 128:
            return value, start + offset + 1
    raise ValueError("a number never ends")
