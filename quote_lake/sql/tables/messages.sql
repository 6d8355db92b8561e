/*
about = "One row per e-mail of a thread: a span of its document, from the header to the end of the signature."

[columns]
message_id = "The message in this document."
position = "The message's index in the document, 1-based. Threads list the newest message first."
char_start = "The start offset in the document's text, 0-based."
char_end = "The end offset, exclusive. The span of an inline reply contains the span of the message that it quotes."
page = "The page of its header."
sent_on = "The day it was sent."
subject = "Its subject."
sender = "The sender's name; null if it is redacted or is a mailbox."
organisation = "The domain of the sender's address."
duplicate_of = "The first copy of this message, in any document; null for the first copy itself."
*/
with all_messages as (
    select m.* exclude (reading_id, quote_id), m.document_id || '-' || m.position as message_id, d.published_on
    from read.messages m
    join stage.documents d using (reading_id, document_id)
)
select
    message_id, document_id, position, char_start, char_end, page, sent_on, subject, sender, organisation,
    nullif(first(message_id) over (
        partition by coalesce(repeat_key, message_id) order by published_on, position, message_id
    ), message_id) as duplicate_of
from all_messages
