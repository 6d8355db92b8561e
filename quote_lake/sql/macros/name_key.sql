/*
about = """`name` normalised for comparison: lower case, with variant characters unified and accents, spaces and \
punctuation removed."""
parameters = ["name"]
*/
regexp_replace(
    strip_accents(translate(
        replace(replace(replace(lower(nfc_normalize(name)), 'å', 'aa'), 'ø', 'oe'), 'æ', 'ae'),
        'ıł髙﨑邉邊齋齊澤濱廣', 'il高崎辺辺斎斉沢浜広'
    )),
    '[^\pL\pN]+', '', 'g'
)
