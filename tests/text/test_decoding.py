import pytest

from quote_lake.core.errors import UnreadableFileError
from quote_lake.text.decoding import decode_text

PAGE_TEMPLATE = '<meta charset="{}"><p>○議長（髙﨑太郎君）　議案第⑲号を議題といたします。</p>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Verzonden met Outlook®", "name\nSøren", "»Vi må gøre én ting,« – “ja”"])
def test_latin_text_round_trips(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
@pytest.mark.parametrize("declared_encoding", ["Shift_JIS", "utf-8", "EUC-JP", "iso-8859-1"])
def test_declared_charset_is_ignored(declared_encoding, encoding):
    assert decode_text(PAGE_TEMPLATE.format(declared_encoding).encode(encoding)) == PAGE_TEMPLATE.format(
        declared_encoding
    )


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "cp850"])
def test_excel_csv_round_trips(encoding):
    text = "text,speaker\nGrænsen skal åbnes på øerne i aften,Søren Mågeholm\n"
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["De minister van Curaçao is tegen.", "name\nSean O’Brien", "We don’t know."])
def test_windows_text_is_not_taken_for_ms_dos_or_macintosh(text):
    assert decode_text(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    "line", ["Byrådet mødtes på øen.\n", "“We have waited long enough.”\n", "議案を議題とします。\n"]
)
def test_utf8_with_a_windows_line_is_rejected(line):
    with pytest.raises(UnreadableFileError, match="line 4 is not UTF-8"):
        decode_text(3 * line.encode() + "Foto: René Holm".encode("cp1252"))


def test_binary_data_is_rejected():
    with pytest.raises(UnreadableFileError, match="misnamed"):
        decode_text(bytes(range(256)) * 4)
