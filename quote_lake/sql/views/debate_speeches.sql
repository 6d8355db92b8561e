/*
about = """One row per complete debate speech and bill on which it takes a stance. A speech that the rules could not \
label has one row with a null target."""

[columns]
quote_id = "The turn that carries the speech's labels."
passage_id = "The speech."
assembly = "The council or parliament."
meeting = "The meeting's title."
agenda_item = "The agenda item under discussion."
text = "The speech, with its parts joined where the chair interrupted it."
bill_id = "The bill, in bills."
title = "The bill's title."
label = "The stance towards the bill: a human label, or else the rule's label."
*/
with debate_turns as (
    select q.*, t.position, t.agenda_item from quotes q join turns t using (quote_id) where t.is_debate
),
speeches as (
    select passage_id, arg_min(quote_id, position) as first_id, string_agg(text, chr(10) order by position) as text
    from debate_turns
    group by passage_id
),
stances as (
    select p.passage_id, l.quote_id, l.target, l.label, l.origin
    from labels l
    join debate_turns p using (quote_id)
    where l.task = 'stance' and l.origin <> 'imported'
    qualify row_number() over (partition by p.passage_id, l.target order by l.origin = 'rule', p.position, l.label) = 1
)
select
    p.quote_id, p.passage_id, p.document_id, p.language, i.assembly, i.meeting, i.held_on as said_on, p.speaker_id,
    p.speaker_name, p.agenda_item, s.text, l.target, b.bill_id, b.title, nullif(l.label, 'unrelated') as label
from speeches s
left join stances l using (passage_id)
join debate_turns p on p.quote_id = coalesce(l.quote_id, s.first_id)
join sittings i on i.document_id = p.document_id
left join sitting_bills b on b.document_id = p.document_id and b.target = l.target
-- Deduplicate sittings that were saved in two layouts.
qualify row_number() over (
    partition by p.speaker_id, i.held_on, l.target, md5(regexp_replace(s.text, '[\s　]', '', 'g'))
    order by l.origin = 'rule', p.quote_id
) = 1
