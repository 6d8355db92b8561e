/*
about = "The released documents of each dossier, ranked by their expected number of personal policy opinions."

[columns]
dossier_id = "The document's dossier."
number = "The document's number in the inventory."
first_page = "The document's first page in the file."
sentences = "The number of sentences."
flagged = "The number of sentences classified as an opinion. Precedence: a human label, the model, the rules."
risk = "The expected number of opinions: the sum of the sentences' probabilities."
rank = "The document's rank in the dossier by descending risk, starting at 1."
*/
with sentence_scores as (
    select
        q.document_id,
        (l.label <> 'none')::int as label_score,
        case when l.origin = 'human' then label_score end as human_score,
        coalesce(human_score, (p.label <> 'none')::int, label_score, 0) as is_flagged,
        coalesce(human_score, 1 - p.probabilities['none'], label_score, 0)::decimal(9, 4) as probability
    from quotes q
    left join standing_labels l on l.quote_id = q.quote_id and l.task = 'opinion'
    left join predictions p on p.quote_id = q.quote_id and p.task = 'opinion'
    where q.source = 'wob'
),
document_scores as (
    select
        document_id, count(*) as sentences, sum(is_flagged)::bigint as flagged,
        round(sum(probability), 2)::double as risk
    from sentence_scores
    group by document_id
)
select
    x.dossier_id, document_id, x.number, d.title, f.path, d.first_page, sentences, flagged, risk,
    row_number() over (partition by x.dossier_id order by risk desc, document_id) as rank
from document_scores
join dossier_documents x using (document_id)
join documents d using (document_id)
join files f using (file_id)
order by risk desc, document_id
