/*
about = """Each mention's speaker attributes, normalised: placeholders are removed and party spellings are resolved. \
Within an article, an attribute that is stated once applies to the speaker's other quotes."""
*/
-- A politician and their party letter belong to the language's country, unless the role or employer shows otherwise.
with foreign_speakers as (
    select document_id, speaker, min(f.country) as country
    from (
        select
            document_id, coalesce(name, role) as speaker, language,
            unnest(regexp_extract_all(lower(concat_ws(' ', role, employer)), '[\pL-]+')) as word
        from stage.written_mentions
        where source = 'news'
            and (party is not null or role in (select raw_text from stage.types where type = 'politician'))
    )
    join input.foreign_words f using (language, word)
    group by all
),
with_country as (
    select
        m.* replace (coalesce(m.country, a.country) as country),
        coalesce(m.country, a.country, language) as context, a.speaker is not null as is_foreign
    from stage.written_mentions m
    left join foreign_speakers a on a.document_id = m.document_id and a.speaker = coalesce(m.name, m.role)
),
local_roles as (
    select role
    from (select role, unnest(words_of(role)) as word from with_country group by role)
    semi join input.local_offices on ends_with(word, ending)
),
names as (
    select name, key
    from (select name, name_key(name) as key from with_country where name is not null group by name)
    anti join stage.placeholders using (key)
),
party_spellings as (
    select context, raw_text, n.country, n.party, n.can_employ
    from (
        select *, name_key(raw_text) as key
        from (select distinct context, unnest([party, employer]) as raw_text from with_country)
    )
    anti join stage.placeholders using (key)
    left join stage.party_names n using (context, key)
),
-- In news, a parenthesis after a name is not always a party, and a party can appear as the employer.
normalised_mentions as (
    select
        g.* replace (
            names.name as name,
            coalesce(g.country, p.country, e.country) as country,
            coalesce(p.party, if(g.source <> 'news' or length(p.raw_text) = 1, p.raw_text, null), e.party) as party,
            coalesce(g.employer, if(g.source = 'news' and p.party is null and length(p.raw_text) > 1, p.raw_text, null))
                as employer
        ),
        names.key
    from with_country g
    left join names using (name)
    left join (from stage.types where field = 'role') r on r.raw_text = g.role
    left join party_spellings p on p.raw_text = g.party and p.context is not distinct from g.context
    left join (from party_spellings where can_employ) e on e.context = g.context
        and e.raw_text = if(coalesce(r.type, 'leader') in ('politician', 'leader', 'spokesperson'), g.employer, null)
),
-- The same name with two parties denotes two people, so no attribute is propagated between them.
article_attributes as (
    select
        document_id, key, min(party) as party, min(country) as country,
        arg_min(role, char_start) as role, arg_min(employer, char_start) as employer
    from normalised_mentions
    where source = 'news'
    group by document_id, key
    having count(*) > 1 and min(party) is not distinct from max(party)
)
select m.* exclude (char_start, context) replace (
    coalesce(m.party, d.party) as party,
    coalesce(m.country, d.country) as country,
    coalesce(m.role, d.role) as role,
    coalesce(m.employer, d.employer) as employer
), coalesce(coalesce(m.role, d.role) in (from local_roles), false) as has_local_role
from normalised_mentions m
left join article_attributes d using (document_id, key)
