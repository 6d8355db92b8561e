/*
about = """The population of the stance shares: each counted quote with each target that it may be about, whether or \
not it has a stance. The rows with is_in_frame are the sampling frame of the audit queue."""

[columns]
label = """for, against, neutral or unrelated: the standing label, or else the text-only model's prediction. Null if \
there is neither."""
origin = "The origin of the label: human, imported, rule or model."
predicted_label = """The prediction of a text-only model that was not trained on this quote. Null if the quote is not \
predicted to be about the target."""
probability = "The model's probability of the label; null unless origin is model."
is_validated = "Whether the label is not a prediction, or its model is validated on this source, language and target."
is_in_frame = """Whether the audit samples the row: a news quote or a turn of the minutes that is on the target's \
topic, or a speech on a bill. A row of a label file never is."""
is_drawn = "Whether the row is in the audit sample: in the frame, with an audit_rank up to the highest audited rank."
*/
with labelled as (
    -- If the original quote has no label, a duplicate's label is used.
    select distinct on (1, 2) coalesce(q.duplicate_of, quote_id) as quote_id, l.target, l.label, l.origin
    from standing_labels l
    join quotes q using (quote_id)
    where l.task = 'stance'
    order by 1, 2, q.duplicate_of is not null, l.origin, q.quote_id
),
evidence as (
    select quote_id, target, label, origin from labelled
    union all by name
    select quote_id, target, text_only_label, text_only_probability, is_validated
    from stance_predictions
    where text_only_label is not null
    union all by name
    select quote_id, target, true as is_on_topic from stage.on_topic join targets using (topic) where is_in_frame
    union all by name
    select quote_id, target, true as is_on_target from stage.on_target
),
pairs as (
    select quote_id, target, any_value(columns(* exclude (quote_id, target))) from evidence group by quote_id, target
),
resolved_pairs as (
    select
        p.*, q.source, q.country, q.language,
        -- A labelled quote is always predicted. Without this condition, its label would decide its frame and stratum.
        p.label is not null and t.target is not null and q.source <> 'labels' as is_selected_by_label,
        q.source in ('news', 'minutes') and p.target is not null and coalesce(is_on_topic, not is_selected_by_label)
            as is_in_frame,
        case
            when b.bill_id is not null then b.bill_id
            -- A bill in a label file has no sitting, but its number must still be qualified by assembly and year.
            when q.assembly is not null and p.target is not null and t.target is null
                then concat_ws('/', q.assembly, year(q.said_on), p.target)
        end as bill_id
    from pairs p
    join counted_quotes() q on q.quote_id = p.quote_id
    left join targets t on t.target = p.target
    left join sitting_bills b on b.document_id = q.document_id and b.target = p.target
),
-- Quotes that are ingested later rank on both sides of this threshold, which reveals an incomplete audit sample.
audit_progress as (
    select q.source, q.country, l.target, max(audit_rank(quote_id, l.target)) as max_audited_rank
    from labels l
    join quotes q using (quote_id)
    where l.task = 'stance' and l.is_audit
    group by all
)
select
    p.quote_id, p.source, p.country, p.language, p.target, p.bill_id,
    coalesce(p.label, text_only_label) as label,
    coalesce(p.origin, if(text_only_label is null, null, 'model')) as origin,
    if(coalesce(is_on_target, not is_selected_by_label), nullif(text_only_label, 'unrelated'), null) as predicted_label,
    if(p.label is null, text_only_probability, null) as probability,
    p.label is not null or coalesce(p.is_validated, false) as is_validated,
    p.is_in_frame,
    case when a.max_audited_rank is null or not p.is_in_frame then false
        else audit_rank(p.quote_id, p.target) <= a.max_audited_rank end as is_drawn
from resolved_pairs p
left join audit_progress a on a.source = p.source and a.country is not distinct from p.country and a.target = p.target
where p.is_in_frame or coalesce(p.label, text_only_label) <> 'unrelated'
