import pytest

from quote_lake.formats.archives import iter_zip_members
from tests.support.lakes import build_zip


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Byrådet/møde.txt", "utf-8"),
        ("会議録.txt", "utf-8"),
        ("Byrådet/møde.txt", "cp850"),
        ("Søren.txt", "cp850"),
        ("reünie financiën.pdf", "cp850"),
        ("会議録/予算の表.txt", "cp932"),
    ],
)
def test_name_without_the_utf8_flag_is_decoded(tmp_path, name, encoding):
    placeholder = "x" * len(name.encode(encoding))
    content = build_zip({placeholder: "a", "café.txt": "b"}).replace(placeholder.encode(), name.encode(encoding))
    (path := tmp_path / "a.zip").write_bytes(content)
    assert [name for name, _ in iter_zip_members(path)] == [name, "café.txt"]
