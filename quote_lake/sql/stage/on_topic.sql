/*
about = """The quotes that are about each topic. A relevance label decides, else a model that is validated on the \
quote's source, else the quote's own text. A match on the document alone needs a label or a confident prediction. \
is_in_frame is false where the only evidence is a stance label, so that an audit cannot change its own sampling frame."""
*/
with evidence as (
    select t.quote_id, t.topic, true as is_in_frame
    from quote_topics t
    left join (from standing_labels where task = 'relevance') l on l.quote_id = t.quote_id and l.target = t.topic
    left join (from model.predictions where task = 'relevance' and alias = 'champion' and is_validated) p
        on p.quote_id = t.quote_id and p.target = t.topic
    where coalesce(
        l.label = 'relevant',
        p.label = 'relevant' and (t.found_by <> 'document' or p.probability >= 0.8),
        t.found_by <> 'document'
    )
    union all
    select quote_id, topic, false from standing_labels join targets using (target)
    where task = 'stance' and label <> 'unrelated'
)
select quote_id, topic, bool_or(is_in_frame) as is_in_frame from evidence group by all
