"""Damage files as a power failure, a bad disk or an interrupted copy would."""


def empty_file(path):
    _rewrite_file(path, b"")


def truncate_file(path):
    _rewrite_file(path, path.read_bytes()[: path.stat().st_size // 2])


def flip_middle_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    _rewrite_file(path, content)


def _rewrite_file(path, content):
    path.chmod(0o644)
    path.write_bytes(content)
