/*
about = """One row per indirect statement in a news article, as in `Roe said that …` or `ifølge Holm`. The words are \
the reporter's, so a statement is never a row of quotes and overlaps none."""

[columns]
statement_id = "The statement. Derived from its document and its text."
text = "The reported content: documents.text[char_start:char_end], as a Python slice."
char_start = "The start offset in the document's text, 0-based."
char_end = "The end offset, exclusive."
speaker_probability = "The ranker's probability that the speaker is right; null for an unnamed speaker."
role = "The speaker's role or office."
employer = "The speaker's employer or organisation."
speech_verb = "The reporting verb or preposition."
*/
with statement_mentions as (
    select unnest(quote_ids) as statement_id, mention_id from stage.mentions where source = 'news'
)
select
    statement_id, s.document_id, s.language, a.country, s.text, s.char_start, s.char_end, s.said_on,
    a.speaker_id, speakers.name as speaker_name,
    if(a.speaker_id is null, null, u.speaker_probability) as speaker_probability,
    a.party, a.role, a.employer, s.speech_verb
from stage.statements s
join stage.utterances u on u.quote_id = s.statement_id
join statement_mentions using (statement_id)
join stage.attributions a using (mention_id)
left join speakers on speakers.speaker_id = a.speaker_id
