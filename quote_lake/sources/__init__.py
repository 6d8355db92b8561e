"""One package for each directory of the inbox: from files to documents and quotes."""
