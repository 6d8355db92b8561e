/*
about = """The speaker id of each mention, before manual merges of unlisted speakers. In the news, a national office \
and a surname denote the one speaker whom the lake names in full with both."""
*/
with ids as (
    select *, true as is_listed from (from stage.listed_mentions union all from stage.bundled_mentions)
    union all
    select *, false from stage.unlisted_mentions
),
office_holders as (
    select
        mention_id, speaker_id, is_listed, said_on, party, is_lone_surname(name) as is_surname,
        name_key(words_of(name)[-1]) as surname, name_key(role) as office
    from stage.mentions
    join ids using (mention_id)
    semi join (from stage.types where field = 'role' and type = 'politician') t on t.raw_text = role
    where source = 'news' and not has_local_role
),
surname_ids as (
    select s.mention_id, min(f.speaker_id) as speaker_id
    from (from office_holders where is_surname and not is_listed) s
    join (
        select speaker_id, surname, office, party, min(said_on) as first_day, max(said_on) as last_day
        from office_holders
        where not is_surname
        group by all
    ) f using (surname, office)
    where coalesce(s.party = f.party, true) and coalesce(s.said_on between first_day - 365 and last_day + 365, true)
    group by s.mention_id
    having min(f.speaker_id) = max(f.speaker_id)
)
select mention_id, coalesce(s.speaker_id, ids.speaker_id) as speaker_id, is_listed
from ids left join surname_ids s using (mention_id)
