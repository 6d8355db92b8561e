/*
about = """The id that each named mention gets from its spelling and scope alone. Users' merges can refer to it, so \
its definition must not change."""
*/
with scoped_mentions as (
    select
        m.mention_id, m.key,
        case
            when m.is_known_by_office then concat(name_key(m.speaker_scope), ' ', m.role)
            when m.speaker_scope is not null then name_key(m.speaker_scope)
            -- Surnames are not unique, so a surname alone identifies a speaker only within one story.
            when m.source = 'news' and is_lone_surname(m.name)
                then concat(coalesce(s.story_id, m.document_id), m.party)
        end as disambiguator
    from stage.mentions m
    left join stage.stories s using (document_id)
    where m.name is not null
)
select
    mention_id, disambiguator,
    if(
        speaker_id_of(key, disambiguator) in (select listed_id from stage.inbox_roster),
        speaker_id_of(key, concat(disambiguator, ' namesake')),
        speaker_id_of(key, disambiguator)
    ) as spelling_id
from scoped_mentions
