/*
about = """The base table of the coverage view: label, prediction and audit counts for each target, by source, country \
and language. The audit of a source and country spans its languages."""

[columns]
quotes = "The number of quotes that may be about the target. For news and minutes, the audit queue draws from these."
labels = "The number of those quotes with a stance label."
unlabelled = "The number of those quotes without a label, not even unrelated."
labels_needed = "The number of labels required to validate a model: models.min_labels in the settings."
predicted = "The number of unlabelled quotes with a prediction that is validated on this source."
unvalidated = "The number of unlabelled quotes with a prediction that is not."
audited = "The number of quotes in the audit sample to which a user gave a stance."
overall_audit_labels = "The audit labels that the share of all speakers lacks; null if it lacks none."
parties = "The number of known parties with quotes in the audit's frame."
uncorrected_parties = "The parties whose share is neither corrected nor fully labelled."
next_party_audit_labels = "The audit labels that the first of uncorrected_parties to be corrected lacks."
all_parties_audit_labels = "The audit labels that the last of them lacks."
*/
with quote_counts as (
    select
        target, source, country, language, count(*) as quotes,
        count(*) filter (origin <> 'model' and label <> 'unrelated') as labels,
        count(*) filter (coalesce(origin, 'model') = 'model') as unlabelled,
        count(*) filter (origin = 'model' and is_validated and label <> 'unrelated') as predicted,
        count(*) filter (not is_validated and label <> 'unrelated') as unvalidated,
        count(*) filter (is_drawn and origin = 'human' and label <> 'unrelated') as audited
    from quote_targets
    semi join targets using (target)
    group by all
),
audit_queue as (
    select
        t.*, q.party, origin is distinct from 'human' as is_open,
        count(*) filter (origin is distinct from 'human') over (
            partition by t.target, t.source, t.country order by audit_rank(quote_id, t.target)
        ) as queue_position
    from quote_targets t
    join counted_quotes() q using (quote_id)
    semi join targets using (target)
    where is_in_frame
),
-- The queue mixes the parties, so a group that lacks n labels has them when the queue reaches its nth open quote.
audit_groups as (
    select
        target, source, country, party,
        count_missing_audit_labels(
            count(*) filter (is_drawn), count(*) filter (is_drawn and not is_open),
            count(*) filter (is_drawn and not is_open and label <> 'unrelated')
        ) as missing_count,
        list_sort(list(queue_position) filter (is_open))[least(missing_count, count(*) filter (is_open))] as label_count
    from audit_queue
    group by target, source, country, grouping sets ((), (party))
),
audit_needs as (
    select
        target, source, country, max(label_count) filter (party is null) as overall_audit_labels,
        count(*) filter (party <> 'unknown') as parties,
        list(party order by label_count, party) filter (party <> 'unknown' and label_count > 0) as uncorrected_parties,
        min(label_count) filter (party <> 'unknown') as next_party_audit_labels,
        max(label_count) filter (party <> 'unknown') as all_parties_audit_labels
    from audit_groups
    group by all
)
select
    topic, t.target, c.source, c.country, c.language,
    coalesce(c.quotes, 0) as quotes, coalesce(c.labels, 0) as labels, coalesce(c.unlabelled, 0) as unlabelled,
    (select value::int from input.settings where section = 'models' and name = 'min_labels') as labels_needed,
    coalesce(c.predicted, 0) as predicted, coalesce(c.unvalidated, 0) as unvalidated, coalesce(c.audited, 0) as audited,
    a.* exclude (target, source, country)
from topics
left join targets t using (topic)
left join quote_counts c on c.target = t.target
left join audit_needs a on (a.target, a.source) = (c.target, c.source) and a.country is not distinct from c.country
