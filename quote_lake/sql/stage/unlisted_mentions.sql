/*
about = """The speaker id of each named mention that is in no roster. Variants of one name share an id, and members of \
an assembly who share a surname get one each."""
*/
with mentions as (
    select
        mention_id, document_id, source, name, key, party, gender, disambiguator,
        regexp_replace(name, ' (\pL\.? )+', ' ', 'g') as name_without_initials,
        source = 'minutes' and is_lone_surname(name) and regexp_matches(name, '\p{Latin}') as is_member_surname
    from stage.mentions
    join stage.spellings using (mention_id)
    anti join stage.listed_mentions using (mention_id)
    anti join stage.bundled_mentions using (mention_id)
),
names as (
    select
        disambiguator, key, min(name_key(name_without_initials)) as short_key,
        min(list_sort(words_of(name))) as sorted_words, bool_and(source = 'wob') as is_from_mail,
        bool_or(split_part(name, ' ', 1) in (select split_part(name, ' ', 1) from input.people)) as has_given_name_first
    from mentions
    group by all
),
canonical_keys as (
    select
        disambiguator, key,
        case
            -- Address books put the surname first, and not always with a comma.
            when is_from_mail then arg_min(key, (not has_given_name_first, key))
                over (partition by disambiguator, sorted_words)
            -- A middle initial is optional, unless the name occurs with two different ones.
            when list_sort(list(key = short_key) over (partition by disambiguator, short_key)) = [false, true]
                then short_key
            else key
        end as canonical_key
    from names
),
-- A surname is shared if it has two forms of address, or two parties within one sitting.
surname_uses as (
    select
        *,
        min(gender) over same_name <> max(gender) over same_name as has_two_genders,
        min(party) over same_sitting <> max(party) over same_sitting as has_two_parties
    from mentions
    where is_member_surname
    window same_name as (partition by disambiguator, key), same_sitting as (partition by document_id, key, gender)
),
distinctions as (
    select
        mention_id,
        concat(
            if(has_two_genders, ' ' || gender, null),
            if(bool_or(has_two_parties) over (partition by disambiguator, key, gender), ' ' || party, null)
        ) as distinction
    from surname_uses
),
name_ids as (
    select mention_id, canonical_key, concat(m.disambiguator, distinction) as suffix
    from mentions m
    join canonical_keys c on c.key = m.key and c.disambiguator is not distinct from m.disambiguator
    left join distinctions using (mention_id)
)
select
    mention_id,
    -- A different person with a roster member's name must not receive that member's id.
    if(
        speaker_id_of(canonical_key, suffix) in (select listed_id from stage.roster),
        speaker_id_of(canonical_key, suffix || ' namesake'),
        speaker_id_of(canonical_key, suffix)
    ) as speaker_id
from name_ids
