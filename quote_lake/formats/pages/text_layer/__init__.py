"""The text layer of a PDF page: its characters, their visibility, and the decoding of unmapped glyphs."""
