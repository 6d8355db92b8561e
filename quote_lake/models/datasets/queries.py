"""SQL that turns quote ids and targets into input rows for a classifier."""

from quote_lake.core.sql_literals import format_sql_list, format_sql_string
from quote_lake.models.spec import TaskSpec

INPUT_RELATIONS = (
    *("quotes", "stage.quotes", "speakers", "parties", "articles", "read.label_rows"),
    *("topics", "targets", "quote_topics", "standing_labels", "stage.requests"),
)


def build_quote_metadata_sql(task: TaskSpec, selection_sql: str) -> str:
    """Return SQL that adds every quote attribute but the text to `selection_sql`, a SELECT of `quote_id`, `target`."""
    # A row of a label file was chosen as it stands, so it has no search string by which to select passages.
    return f"""
        select c.*, coalesce({task.scope_sql}, '') as scope,
            if({task.is_topical} and q.source <> 'labels', o.search, null) as search,
            q.language, q.source, q.party, q.speaker_name as speaker,
            s.gender, p.axis, coalesce(r.fold_group, a.story_id, q.document_id) as story, f.speaker_scope as assembly
        from ({selection_sql}) c
        join quotes q using (quote_id)
        join stage.quotes f using (quote_id)
        left join targets t using (target)
        left join (select topic as search_topic, search from topics) o on search_topic = {task.scope_sql}
        left join speakers s on s.speaker_id = q.speaker_id
        left join parties p on p.party = q.party and p.country = q.country
        left join articles a on a.document_id = q.document_id
        left join (select document_id, min(fold_group) as fold_group from read.label_rows group by 1) r
            on r.document_id = q.document_id
        where not q.is_off_topic and {task.build_language_filter_sql("q.language")}
    """


def build_text_join_sql(task: TaskSpec, rows_sql: str) -> str:
    """Return SQL that adds the quote's text and the columns of `task.context_sql` to `rows_sql`."""
    text_sql = f"select r.*, q.text from ({rows_sql}) r join quotes q using (quote_id)"
    if not task.context_sql:
        return text_sql
    return f"select * from ({text_sql}) left join ({task.context_sql}) using (quote_id)"


def build_subjects_sql(task: TaskSpec) -> str:
    """Return SQL for the `quote_id` and `target` of every prediction that `task` should make."""
    default_sql = f"select quote_id, unnest({format_sql_list(task.targets or [''])}) as target from quotes"
    return f"""
        with requested as ({build_requested_subjects_sql(task)}),
        applicable as (
            select quote_id, target
            from ({task.subjects_sql or default_sql})
            join quotes using (quote_id)
            where source in {format_sql_list(task.sources)}
                or quote_id in (select quote_id from requested where target is null)
        )
        select quote_id, nullif(target, '') as target from applicable
        union
        select quote_id, target from requested
        where target is not null or quote_id not in (select quote_id from applicable)
    """


def build_requested_subjects_sql(task: TaskSpec) -> str:
    """Return SQL for the `quote_id` and `target` of each label of `task` and each prediction request."""
    return f"""
        select quote_id, target from standing_labels where task = {format_sql_string(task.name)}
        union all
        select quote_id, target from stage.requests where task = {format_sql_string(task.name)}
    """
