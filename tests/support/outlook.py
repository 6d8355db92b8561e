"""Synthetic Outlook .msg files. No available library writes them, so this module builds a minimal compound file."""

import struct

import compressed_rtf

END_OF_CHAIN, NO_STREAM, FAT_SECTOR = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD
STRING_TYPE, BINARY_TYPE, INTEGER_TYPE = 0x1F, 0x102, 3


def build_msg(**fields):
    """Return a .msg file with the `fields` of `_build_message_storage`."""
    return _build_compound_file(_build_message_storage(32, **fields))


def _build_message_storage(
    header_bytes, subject="Brug", body=None, rtf=None, attachments=(), recipients=(), message_class="IPM.Note"
):
    """Return a message's storage. An attachment whose content is a dict of fields becomes an embedded message."""
    values = {
        (0x1A, STRING_TYPE): message_class,
        (0x37, STRING_TYPE): subject,
        (0x1000, STRING_TYPE): body,
        (0x1009, BINARY_TYPE): rtf and compressed_rtf.compress(rtf, compressed=False),
    }
    tree = _build_property_streams(header_bytes, {key: value for key, value in values.items() if value})
    for index, (name, content) in enumerate(attachments):
        is_embedded = isinstance(content, dict)
        payload = (
            {(0x3705, INTEGER_TYPE): 5} if is_embedded else {(0x3705, INTEGER_TYPE): 1, (0x3701, BINARY_TYPE): content}
        )
        storage = _build_property_streams(8, {(0x3707, STRING_TYPE): name} | payload)
        embedded = {"__substg1.0_3701000D": _build_message_storage(24, **content)} if is_embedded else {}
        tree[f"__attach_version1.0_#{index:08X}"] = storage | embedded
    for index, (name, recipient_type) in enumerate(recipients):
        values = {(0x3001, STRING_TYPE): name, (0x0C15, INTEGER_TYPE): recipient_type}
        tree[f"__recip_version1.0_#{index:08X}"] = _build_property_streams(8, values)
    return tree


def _build_property_streams(header_bytes, values):
    streams, property_table = {}, bytes(header_bytes)
    for (tag, type_code), value in values.items():
        content = value.encode("utf-16-le") if type_code == STRING_TYPE else value
        if type_code != INTEGER_TYPE:
            streams[f"__substg1.0_{tag:04X}{type_code:04X}"] = content
        property_table += struct.pack(
            "<HHIQ", type_code, tag, 6, content if type_code == INTEGER_TYPE else len(content)
        )
    return streams | {"__properties_version1.0": property_table}


def _build_compound_file(tree):
    """Serialize `tree`. Every stream must be under 4,096 bytes, because all are stored in the mini stream."""
    entries, mini_stream, mini_fat = [None], bytearray(), []

    def pack_entry(name, type_code, sibling, child, start, size):
        encoded_name = f"{name}\0".encode("utf-16-le")
        return struct.pack(
            "<64sHBBIII36xIQ", encoded_name, len(encoded_name), type_code, 1, NO_STREAM, sibling, child, start, size
        )

    def add_storage(storage):
        sibling = NO_STREAM
        for name, payload in storage.items():
            if isinstance(payload, dict):
                entries.append(pack_entry(name, 1, sibling, add_storage(payload), 0, 0))
            else:
                entries.append(
                    pack_entry(
                        name,
                        2,
                        sibling,
                        NO_STREAM,
                        _append_sector_chain(mini_fat, mini_stream, payload, 64),
                        len(payload),
                    )
                )
            sibling = len(entries) - 1
        return sibling

    root_child, fat, sectors = add_storage(tree), [FAT_SECTOR], bytearray()
    entries[0] = pack_entry(
        "Root Entry", 5, NO_STREAM, root_child, _append_sector_chain(fat, sectors, mini_stream, 512), len(mini_stream)
    )
    directory, table = (
        _append_sector_chain(fat, sectors, part, 512) for part in (b"".join(entries), _pack_sector_table(mini_fat, 128))
    )
    header = struct.pack("<16x5H6x9I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, directory, 0, 4096, table, 1, END_OF_CHAIN, 0)
    return (
        bytes.fromhex("d0cf11e0a1b11ae1")
        + header
        + _pack_sector_table([0], 109)
        + _pack_sector_table(fat, 128)
        + sectors
    )


def _append_sector_chain(table, sectors, content, sector_size):
    """Append `content` to `sectors` as a chain in `table`, and return the number of its first sector."""
    first_sector, sector_count = len(table), -(-len(content) // sector_size)
    table += [*range(first_sector + 1, first_sector + sector_count), END_OF_CHAIN]
    sectors += content.ljust(sector_count * sector_size, b"\0")
    return first_sector


def _pack_sector_table(sector_numbers, length):
    return struct.pack(f"<{length}I", *sector_numbers, *[NO_STREAM] * (length - len(sector_numbers)))
