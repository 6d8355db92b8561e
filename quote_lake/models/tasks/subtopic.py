"""The task that predicts which targets of a topic a quote is about."""

from quote_lake.models.classifiers.bundled_student import SUBTOPIC_CLASSIFIER
from quote_lake.models.datasets.passages import MAX_PASSAGE_BYTES
from quote_lake.models.tasks.base import Task

# Stance labels imply the subtopic: a stance on exactly one of a topic's targets, or `unrelated` on all of them. An
# audited quote of several passages is left out: its passages have no out-of-fold predictions, so its label would
# decide its stratum in the corrected shares.
EXAMPLES_SQL = f"""
    select quote_id, target, label, origin from standing_labels where task = 'subtopic'
    union all
    select quote_id, topic, coalesce(min(target) filter (label <> 'unrelated'), 'unrelated'), min(origin)
    from standing_labels l
    join (select target, topic, count(*) over (partition by topic) as target_count from targets) t using (target)
    where task = 'stance'
        and (quote_id, topic) not in (
            select quote_id, target from standing_labels where task = 'subtopic' and target is not null
        )
        and quote_id not in (
            select quote_id from labels a join quotes using (quote_id) join targets u using (target)
            where a.is_audit and a.task = 'stance' and u.topic = t.topic and strlen(text) > {MAX_PASSAGE_BYTES}
        )
    group by quote_id, topic, target_count
    having count(*) filter (label <> 'unrelated') = 1 or count(*) filter (label = 'unrelated') = target_count
"""

TASK = Task(
    "subtopic",
    "Which of its topic's targets a relevant quote is about.",
    sources=("news", "minutes"),
    subjects_sql="select quote_id, topic as target from stage.on_topic where is_in_frame",
    load_examples=lambda corpus: corpus.load_rows(EXAMPLES_SQL),
    input_relations=("labels",),
    is_topical=True,
    candidates=("embedding", SUBTOPIC_CLASSIFIER),
    labels_passages=True,
    upstream_tasks=("relevance",),
)
