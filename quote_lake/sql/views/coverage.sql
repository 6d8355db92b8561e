/*
about = "For each target and source, the first missing prerequisite of corrected stance shares and the next action."

[columns]
quotes = "The number of quotes that may be about the target. For news and minutes, the audit queue draws from these."
labels = "The number of those quotes with a stance label."
predicted = "The number of unlabelled quotes with a prediction that is validated on this source."
audited = "The number of quotes in the audit sample to which a user gave a stance."
missing = """The first missing prerequisite: a target, quotes, labels, audit labels, or audit labels for parties. Null \
if none is missing."""
labels_to_give = """The number of additional labels for the next step. More are needed if some of the quotes turn out \
to be unrelated."""
advice = "The next action."
uncorrected_parties = "The parties whose share is neither corrected nor fully labelled."
*/
with prerequisites as (
    select
        *,
        case
            when target is null then 'a target'
            when quotes = 0 then 'quotes'
            -- The audit queue does not sample from label files.
            when source = 'labels' then case when unvalidated > 0 then 'labels' end
            when overall_audit_labels > 0 and unlabelled > 0 and predicted = 0 and labels < labels_needed then 'labels'
            when overall_audit_labels > 0 then 'audit labels'
            when next_party_audit_labels > 0 then 'audit labels for parties'
        end as missing,
        case missing
            when 'labels' then least(unlabelled, greatest(labels_needed - labels, coalesce(overall_audit_labels, 10)))
            when 'audit labels' then overall_audit_labels
            when 'audit labels for parties' then next_party_audit_labels
            else 0
        end as labels_to_give
    from target_progress
)
select
    topic, target, source, country, language, quotes, labels, predicted, audited, missing, labels_to_give,
    case missing
        when 'a target' then 'Give the topic a target in quote_lake.toml.'
        when 'quotes' then 'No quote is on this topic. Widen the search string, or add files.'
        when 'labels' then format(
            'No model is validated on this source. Label {} more of its quotes in the {}.',
            labels_to_give, case when source = 'labels' then 'workbench' else 'audit queue' end
        )
        when 'audit labels' then format('No share has an interval. Label {} more in the audit queue.', labels_to_give)
        when 'audit labels for parties' then format(
            '{} of {} parties are uncorrected. Label {} more in the audit queue for {}, or {} for all.',
            len(uncorrected_parties), parties, labels_to_give, uncorrected_parties[1], all_parties_audit_labels
        )
    end as advice,
    uncorrected_parties
from prerequisites
order by topic, target, source, country, language
