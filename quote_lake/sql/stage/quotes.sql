/*
about = """The quotes of the documents in stage.documents as extracted, without their text. Join read.quotes on \
reading_id and quote_id for the text."""
*/
select
    q.* exclude (text, said_on, passage, speaker_scope, language),
    d.source, coalesce(q.language, d.language) as language, d.country,
    coalesce(q.said_on, d.published_on, f.published_on) as said_on,
    coalesce(q.speaker_scope, if(d.country = 'JP' or f.assembly is null, f.speaker_scope, null)) as speaker_scope,
    case when q.passage is null then q.quote_id else q.document_id || '-' || q.passage end as passage_id
from read.quotes q
join stage.documents d using (reading_id, document_id)
left join stage.sibling_facts f using (document_id)
