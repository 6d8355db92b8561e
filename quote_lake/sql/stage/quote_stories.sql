/*
about = """Each quote's document and story as hash keys, for finding its copies. In an e-mail thread, the message \
replaces the document as the unit."""
*/
-- Message spans can be nested.
with quote_messages as (
    select
        quote_id,
        arg_max(message_id, m.char_start) as message_id,
        arg_max(coalesce(duplicate_of, message_id), m.char_start) as original_id
    from stage.quotes q
    join messages m on m.document_id = q.document_id and q.char_start >= m.char_start and q.char_start < m.char_end
    group by quote_id
)
select
    quote_id,
    hash(coalesce(message_id, document_id)) as document,
    hash(coalesce(original_id, story_id, document_id)) as story,
    coalesce(original_id, story_id) is not null as has_versions
from stage.quotes
left join stage.stories using (document_id)
left join quote_messages using (quote_id)
