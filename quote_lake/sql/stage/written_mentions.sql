/*
about = """A mention is a group of quotes in one document with identical speaker attributes. This table has the \
attributes as extracted, with the tagger's and users' corrections applied."""
*/
with normalised_quotes as (
    select q.* replace (coalesce(t.name, q.speaker_name) as speaker_name, coalesce(t.party, q.party) as party)
    from stage.utterances q
    left join stage.typed_names t
        on t.raw_text = if(q.source = 'labels', q.speaker_name, null) and t.stated_party is not distinct from q.party
),
span_corrections as (
    select
        subject_id as quote_id,
        min(value) filter (task = 'role') as role,
        min(value) filter (task = 'employer') as employer,
        min(value) filter (task = 'medium') as medium
    from stage.decisions
    where kind = 'span'
    group by subject_id
),
speaker_corrections as (
    select c.*, name_key(c.name) is distinct from name_key(q.speaker_name) as is_different_speaker
    from stage.speaker_corrections c join normalised_quotes q using (quote_id)
),
-- If a user assigns the quote to a different speaker, the extracted speaker attributes are discarded.
corrected as (
    select
        q.quote_id, q.document_id, q.source, q.language, q.country, q.said_on, q.char_start, q.speaker_scope,
        s.quote_id is not null as is_corrected,
        not is_corrected and q.source = 'minutes' and q.attribution = 'surname' as is_known_by_office,
        if(is_corrected, s.name, q.speaker_name) as name,
        if(is_different_speaker, null, ltrim(q.speaker_ref, '#')) as ref,
        if(is_different_speaker, null, q.gender) as gender,
        coalesce(s.party, if(is_different_speaker, null, q.party)) as party,
        coalesce(c.role, if(is_different_speaker, null, coalesce(t.role, q.role))) as role,
        coalesce(c.employer, if(is_different_speaker, null, coalesce(t.employer, q.employer))) as employer,
        coalesce(c.medium, t.medium, q.medium) as medium
    from normalised_quotes q
    left join stage.tags t using (quote_id)
    left join span_corrections c using (quote_id)
    left join speaker_corrections s using (quote_id)
)
select
    * exclude (quote_id, char_start),
    hash(min(quote_id)) as mention_id, min(char_start) as char_start, list(quote_id) as quote_ids
from corrected
group by all
