/*
about = """One row per page of a PDF or image, with the text extraction engine. Files with identical content are \
listed once."""

[columns]
engine = "pdfium for a text layer, or the OCR engine: tesseract or rapidocr."
has_hidden_text = """Whether the page has invisible text, for example under a failed redaction. That text is not \
extracted."""
*/
select r.file_id, p.page, p.engine, p.has_hidden_text
from read.pages p
join stage.readings r using (reading_id)
