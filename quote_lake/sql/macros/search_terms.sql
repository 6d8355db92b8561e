/*
about = """One regular expression for each word and "quoted phrase" in `words`."""
parameters = ["words"]
*/
list_transform(
    regexp_extract_all(coalesce(words, ''), '"[^"]+"|[^"\s\pZ]+'), lambda term: any_width(trim(term, '"'))
)
