"""A BIO token classifier for roles, employers and media, trained on rule output and human corrections."""
