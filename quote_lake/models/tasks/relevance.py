"""The task that predicts whether a quote is relevant to a topic."""

from quote_lake.models.tasks.base import Task

TASK = Task(
    "relevance",
    "Whether a quote that a topic's search string found is really about that topic.",
    sources=("news", "minutes"),
    subjects_sql="select quote_id, topic as target from quote_topics",
    is_topical=True,
)
