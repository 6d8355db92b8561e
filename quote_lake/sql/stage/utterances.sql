/*
about = """The quotes and the indirect statements, with the speakers that the lake's retrained ranker or the annotator \
gives them. Both kinds share one identification of speakers; quote_id holds a statement's id."""
*/
with extracted as (
    from stage.quotes
    union all by name
    select * exclude (statement_id, text), statement_id as quote_id from stage.statements
)
select e.* replace (
    if(r.method is null, e.speaker_name, r.speaker_name) as speaker_name,
    if(r.method is null, e.speaker_probability, r.speaker_probability) as speaker_probability,
    if(r.method is null, e.attribution, r.attribution) as attribution,
    if(r.method is null, e.gender, r.gender) as gender,
    if(r.method is null, e.party, r.party) as party,
    if(r.method is null, e.role, r.role) as role,
    if(r.method is null, e.employer, r.employer) as employer
)
from extracted e
left join (
    from model.speakers
    qualify method = min(method) over (partition by reading_id, document_id, char_start)  -- annotator before ranker
) r using (reading_id, document_id, char_start)
