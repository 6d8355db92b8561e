/*
about = """The unlabelled quotes whose predictions would put their speaker in party_outliers or changed_minds. They \
are a labelling queue, not a finding: most predicted dissent is a model's error."""

[columns]
reason = "dissent or change."
priority = "The position in the queue, from 1: every speaker's most probable quote, then the second, and so on."
*/
with suspects as (
    select quote_id, target, speaker_id, label, probability, 'dissent' as reason
    from compare_with_party_lines()
    window same_speaker as (partition by source, country, target, bill_id, party, speaker_id)
    qualify not is_labelled and label <> provisional_line
        and avg((label <> provisional_line)::int) over same_speaker > 0.5
        and (party_line is not null or count(*) filter (label <> provisional_line) over same_speaker >= 3)
    union all
    select quote_id, target, speaker_id, label, probability, 'change' from find_stance_changes(true)
    where origin = 'model'
),
ranked as (
    select
        quote_id, target, min(reason) as reason, probability,
        row_number() over (partition by speaker_id, target, label order by probability desc, quote_id) as speaker_rank
    from suspects
    group by quote_id, target, speaker_id, label, probability
)
select quote_id, target, reason, row_number() over (order by speaker_rank, probability desc, quote_id, target) as priority
from ranked
