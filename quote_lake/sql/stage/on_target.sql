/*
about = """The targets that each on-topic quote is about, regardless of its stance labels. A subtopic label decides. \
Else it is the prediction for each passage of a long quote, or each target with a probability of at least a third. \
Without a subtopic model, it is every target of the topic."""
*/
with subtopics as (
    select
        quote_id, target as topic, passage_labels,
        list_filter(labels, lambda name, index: probabilities[index] >= least(1 / 3, list_max(probabilities)))
            as probable_labels
    from model.predictions
    where task = 'subtopic' and alias = 'champion'
)
select o.quote_id, t.target, list_transform(p.passage_labels, lambda name: name = t.target) as passage_mask
from stage.on_topic o
join targets t using (topic)
left join (from standing_labels where task = 'subtopic') l on l.quote_id = o.quote_id and l.target = o.topic
left join subtopics p on p.quote_id = o.quote_id and p.topic = o.topic
where o.is_in_frame
    and coalesce(l.label = t.target, list_contains(coalesce(p.passage_labels, p.probable_labels), t.target), true)
