"""Training of the speaker ranker of `sources.news`, and its application to the articles of a lake."""
