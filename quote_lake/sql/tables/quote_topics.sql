/*
about = """The candidate topics of each quote. The relevance task decides whether a candidate applies. A label file \
row that names a topic or target has only that topic."""

[columns]
found_by = """label, if a label file or a user's relevance or subtopic label names the topic or one of its targets; \
quote, if the quote's text matches the search string; or document, if only its article or Wob document matches. Minutes \
are matched per turn."""
*/
with explicit_labels as (
    select quote_id, task, target, label from read.labels semi join stage.readings using (reading_id)
    where origin = 'imported'
    union all
    select subject_id, task, target, value from stage.decisions where kind = 'label' and task <> 'stance'
),
labelled_topics as (
    select quote_id, t.topic
    from explicit_labels n
    join input.targets t on t.target = if(n.task = 'subtopic', n.label, n.target)
    where n.task in ('stance', 'subtopic')
    union
    select quote_id, t.topic from explicit_labels n join input.topics t on t.topic = n.target
    where n.task in ('relevance', 'subtopic')
    union
    select q.quote_id, topic from read.label_rows join stage.quotes q using (reading_id, document_id)
    semi join input.topics using (topic)
),
matches as (
    select quote_id, topic, 1 as match_rank from labelled_topics semi join stage.quotes using (quote_id)
    union all
    select quote_id, topic, 2 from input.topic_matches join stage.quotes using (reading_id, quote_id)
    where source <> 'labels' or quote_id not in (select quote_id from labelled_topics)
    union all
    select q.quote_id, topic, 3 from input.topic_matches m join stage.quotes q using (reading_id, document_id)
    where m.quote_id is null and source in ('news', 'wob')
)
select quote_id, topic, ['label', 'quote', 'document'][min(match_rank)] as found_by
from matches
group by quote_id, topic
