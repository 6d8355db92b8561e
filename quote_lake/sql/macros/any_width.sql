/*
about = "A regular expression that matches `phrase` literally, ignoring letter case and half-width or full-width forms."
parameters = ["phrase"]
*/
'(?i)' || array_to_string(
    list_transform(
        string_split(nfc_normalize(phrase), ''),
        -- Full-width forms, as in 議案第５１号, are 65248 code points above their ASCII equivalents.
        lambda c: case
            when regexp_matches(c, '[0-9A-Za-z]') then '[' || c || chr(unicode(c) + 65248) || ']'
            when regexp_matches(c, '[０-９Ａ-Ｚａ-ｚ]') then '[' || c || chr(unicode(c) - 65248) || ']'
            when c = ' ' then '[\s\pZ]+'
            else regexp_escape(c)
        end
    ),
    ''
)
