"""The inventory of a dossier, printed or in a spreadsheet."""
