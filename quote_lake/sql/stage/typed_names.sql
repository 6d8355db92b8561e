/*
about = """Each name as entered in a roster, a label file or the workbench, with the normalised name (given names \
first, titles removed) and the party that it contains. A parenthesis that is neither a party nor a title is kept, \
because it may be part of the name or disambiguate it."""
*/
with raw_names as (
    select name as raw_text, party as stated_party from read.members semi join stage.readings using (reading_id)
    union
    select speaker_name, party from stage.quotes where source = 'labels' and speaker_name is not null
    union
    select value, null from stage.decisions where kind = 'speaker' and value is not null
),
titles as (
    select
        '(?i)^(?:' || string_agg(regexp_escape(title), '|') filter (is_before) || ')\.? ' as prefix,
        ',? \(?(?:' || string_agg(regexp_escape(title), '|') filter (not is_before) || ')\.?\)?( ?[,(]|$)' as suffix
    from input.titles
),
-- A segment is a parenthesis, or the text up to the next comma or parenthesis.
split_names as (
    select
        raw_text, stated_party,
        regexp_replace(regexp_replace(raw_text, '[\s\pZ]+', ' ', 'g'), ',(\S)', ', \1', 'g') as normalised_spacing,
        regexp_replace(normalised_spacing, suffix, '\1') as without_suffix,
        -- Keep the title of a lone surname: otherwise Mevrouw van Dam would match every Van Dam.
        is_lone_surname(regexp_replace(without_suffix, prefix || '| ?[(（].*', '', 'g')) as needs_title,
        if(needs_title, without_suffix, regexp_replace(without_suffix, prefix, '')) as without_titles,
        regexp_extract_all(without_titles, ' ?[(（][^)）]*[)）]?|,?[^,(（]*[^,(（ ]') as segments
    from raw_names, titles
),
segments as (
    select
        raw_text, stated_party, trim(segments[1]) as head, generate_subscripts(segments, 1) as segment_index,
        unnest(segments) as segment, trim(segment, ' ,()（）') as words, name_key(words) as key
    from split_names
),
classified_segments as (
    select
        segments.*,
        key = name_key(stated_party) or party_keys.key is not null as is_party,
        case
            when segment_index = 1 or regexp_full_match(words, '[JS]r\.?|II|III') then 'name'
            when segment[1] <> ',' then if(
                regexp_matches(segment, '[(（]') and (is_party or regexp_full_match(words, '\p{Lu}')), 'party', 'name'
            )
            -- The segment after a lone surname is the given name, as in Munk, K.
            when segment_index = 2 and head not like '% %' then 'given'
            when segment_index = 2 and regexp_full_match(words, '(\pL\. ?)+|\pL')
                and key is distinct from name_key(stated_party) then 'given'
            when is_party then 'party'
            when regexp_matches(words, '^\p{Ll}') and head <> lower(head) then 'office'
            when segment_index = 2 then 'given'
            else 'name'
        end as kind
    from segments
    left join (select distinct key from stage.party_names) party_keys using (key)
)
select
    raw_text, stated_party,
    trim(concat_ws(
        ' ', min(words) filter (kind = 'given'), string_agg(segment, '' order by segment_index) filter (kind = 'name')
    )) as name,
    coalesce(stated_party, arg_min(words, segment_index) filter (kind = 'party')) as party
from classified_segments
group by raw_text, stated_party
