/*
about = "The position and context of each minutes quote in its sitting. Its speaker, party and text are in quotes."

[columns]
position = "The turn's index in the sitting, 1-based."
speaker_label = "The speaker label as written in the minutes."
office = "The office or seat stated in the speaker label."
agenda_item = "The agenda item under discussion."
is_chair = "Whether the speaker was chairing the sitting."
is_debate = "Whether it is part of a debate speech before a vote."
*/
select t.quote_id, t.document_id, t.position, t.speaker_label, q.role as office, t.agenda_item, q.is_chair, t.is_debate
from read.turns t
semi join stage.documents d using (reading_id, document_id)
join read.quotes q using (reading_id, quote_id)
