"""The paths of a lake, its ledger of files and its log of decisions."""
