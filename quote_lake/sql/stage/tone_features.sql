/*
about = """An 11-element feature vector for each counted news quote: three polarity probabilities and the one-hot \
dominant emotion. A label overrides the prediction, with probability 1."""
*/
with resolved_labels as not materialized (
    select
        p.quote_id, p.task, p.target, p.is_validated,
        coalesce(l.label, p.label) as label,
        if(l.label is null, p.probability, 1) as probability,
        if(l.label is null, p.probabilities, map([l.label], [1.0])) as probabilities
    from predictions p
    left join standing_labels l
        on l.quote_id = p.quote_id and l.task = p.task and l.target is not distinct from p.target
    where p.task in ('polarity', 'emotion')
),
emotions as (
    select quote_id, max_by(target, (probability, target)) as emotion
    from resolved_labels
    where task = 'emotion' and label = 'present'
    group by quote_id
)
select
    quote_id, q.source, q.country, q.party, coalesce(q.role_type, 'unknown') as role_type,
    p.label as polarity, coalesce(e.emotion, 'none') as emotion, p.is_validated,
    list_concat(
        [coalesce(p.probabilities[name], 0) for name in ['positive', 'neutral', 'negative']],
        [
            if(e.emotion = name, 1, 0)
            for name in ['anger', 'anticipation', 'disgust', 'fear', 'joy', 'sadness', 'surprise', 'trust']
        ]
    )::float[] as features
from resolved_labels p
left join emotions e using (quote_id)
join counted_quotes() q using (quote_id)
where p.task = 'polarity' and q.source = 'news'
