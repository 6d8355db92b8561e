"""Lay out the files that have no pages: e-mail, Word documents, web pages, spreadsheets and plain text."""
