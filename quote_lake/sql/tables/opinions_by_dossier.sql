/*
about = """The released sentences of each dossier by opinion label. Precedence: a human or imported label, then the \
model's prediction, then a rule's label. A repeated sentence counts once per dossier. The counts are uncorrected."""

[columns]
dossier_id = "The dossier."
path = "The dossier's file, directory or ZIP, relative to the inbox."
label = "none, advice, opinion, suggestion or expectation; unknown if the sentence has no label or prediction."
labelled = "The number of these sentences with a human or imported label."
documents = "The number of documents that contain these sentences."
share = "These sentences' share of the dossier's sentences."
*/
with sentences as (
    select distinct on (d.dossier_id, coalesce(q.duplicate_of, q.quote_id))
        d.dossier_id, q.document_id, l.origin in ('human', 'imported') as is_labelled,
        coalesce(if(is_labelled, l.label, p.label), l.label, 'unknown') as label
    from quotes q
    join dossier_documents d using (document_id)
    left join (from standing_labels where task = 'opinion') l using (quote_id)
    left join (from predictions where task = 'opinion') p using (quote_id)
    where not q.is_off_topic
    order by d.dossier_id, coalesce(q.duplicate_of, q.quote_id), is_labelled desc, q.quote_id
),
counts as (
    select
        dossier_id, label, count(*) as quotes, count(*) filter (is_labelled) as labelled,
        count(distinct document_id) as documents
    from sentences
    group by all
)
select dossier_id, d.path, counts.* exclude (dossier_id), quotes / sum(quotes) over (partition by dossier_id) as share
from counts
join dossiers d using (dossier_id)
