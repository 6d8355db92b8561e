"""OCR: `scans` recognises a page, `labels` the text on its boxes, and `engines` selects the engine for both."""
