/*
about = """The base table of the stance views: each label's share of a group's quotes on a target. Each quote is \
counted once per grouping, so query the views or filter on grouped_by."""

[columns]
grouped_by = """all, party, gender, axis, speaker, quarter, or party and quarter. The columns of other groupings are \
null."""
party = "The speaker's party on that day, or unknown."
gender = "female, male, other or unknown."
axis = "left, right or unknown."
*/
with population as (
    select
        t.*, q.party, q.speaker_type, q.gender, q.axis, q.speaker_id, q.speaker_name,
        date_trunc('quarter', q.said_on)::date as quarter,
        coalesce(origin <> 'model', false) as is_labelled, is_drawn and origin = 'human' as is_answered,
        if(is_in_frame, coalesce(predicted_label, 'no stance'), 'not in frame') as stratum
    from quote_targets t
    join counted_quotes() q using (quote_id)
),
strata as (
    -- A stratum is a group's quotes with the same prediction. Each histogram counts its quotes by label.
    select
        row_number() over () as stratum_id,
        source, country, target, bill_id, party, speaker_type, gender, axis, speaker_id, speaker_name, quarter,
        case
            when grouping(speaker_id) = 0 then 'speaker'
            when grouping(party, quarter) = 0 then 'party and quarter'
            when grouping(party) = 0 then 'party'
            when grouping(quarter) = 0 then 'quarter'
            when grouping(gender) = 0 then 'gender'
            when grouping(axis) = 0 then 'axis'
            else 'all'
        end as grouped_by,
        count(*) as stratum_size,
        count(*) filter (not is_labelled) as unlabelled_count,
        count(*) filter (is_labelled and label <> 'unrelated') as labelled_count,
        count(*) filter (not is_labelled and label <> 'unrelated') as predicted_count,
        count(*) filter (not is_validated and label <> 'unrelated') as unvalidated_count,
        count(*) filter (is_drawn) as drawn_count,
        count(*) filter (is_answered) as answered_count,
        count(*) filter (is_answered and label <> 'unrelated') as audited_count,
        histogram(label) as all_by_label,
        histogram(label) filter (is_labelled) as known_by_label,
        histogram(label) filter (is_answered) as answered_by_label
    from population
    group by source, country, target, bill_id, stratum, grouping sets (
        (), (party), (speaker_type, gender), (axis), (speaker_id, speaker_name, party), (quarter), (party, quarter)
    )
),
cells as (
    select
        * exclude (all_by_label, known_by_label, answered_by_label),
        coalesce(all_by_label[label], 0)::bigint as label_count,
        coalesce(known_by_label[label], 0)::bigint as known_count,
        coalesce(answered_by_label[label], 0)::bigint as hit_count
    from (
        select *, dense_rank() over (
            order by source, country, target, bill_id, grouped_by,
                party, speaker_type, gender, axis, speaker_id, speaker_name, quarter
        ) as group_id
        from strata
    ), unnest(['for', 'against', 'neutral', 'unrelated']) as _(label)
),
counts as (
    select
        group_id, source, country, target, bill_id, grouped_by,
        party, speaker_type, gender, axis, speaker_id, speaker_name, quarter, label,
        sum(label_count)::bigint as quotes, sum(labelled_count)::bigint as labelled,
        sum(predicted_count)::bigint as predicted, sum(audited_count)::bigint as audited,
        case
            when count_missing_audit_labels(sum(drawn_count), sum(answered_count), sum(audited_count)) = 0
                then if(sum(predicted_count) > 0, 'prediction-powered', 'audit only')
            when sum(predicted_count) = 0 then 'labels only'
            when sum(unvalidated_count) > 0 then 'unvalidated'
            when sum(labelled_count + predicted_count) < 10 then 'too few quotes'
            else 'uncorrected'
        end as method
    from cells
    where label <> 'unrelated'
    group by all
),
-- Prediction-powered inference, as post-stratification: a stratum's audited rate estimates its count of each label. A
-- stratum without audited quotes gets the group's rate. Labels outside the sample are not random, so they do not enter
-- the rate: they are subtracted from the estimate, and the remainder is spread over the unlabelled quotes.
remainders as (
    select
        *,
        if(
            answered_count > 0, hit_count / answered_count,
            sum(hit_count) over same_label / sum(answered_count) over same_label
        ) as rate,
        greatest(stratum_size * rate - known_count, 0) as remainder,
        -- Agresti-Coull smoothing for small samples: two successes and two failures, divided among the strata.
        2 / greatest(count(*) filter (unlabelled_count > 0) over same_label, 1) as pseudo_count
    from cells
    semi join (from counts where method in ('prediction-powered', 'audit only')) using (group_id)
    window same_label as (partition by group_id, label)
),
totals as (
    select
        *,
        known_count + if(
            unlabelled_count = 0, 0, unlabelled_count * remainder / sum(remainder) over (partition by stratum_id)
        ) as total,
        if(unlabelled_count = 0, 0, stratum_size - answered_count) as unsampled_count,
        answered_count + 2 * pseudo_count as smoothed_size,
        (hit_count + pseudo_count) / smoothed_size as hit_rate,
        (audited_count - hit_count + pseudo_count) / smoothed_size as miss_rate,
        if(unlabelled_count = 0, known_count, hit_count) + unsampled_count * hit_rate as smoothed_total,
        if(unlabelled_count = 0, labelled_count, audited_count) + unsampled_count * (hit_rate + miss_rate)
            as smoothed_related_total
    from remainders
),
-- A share is a ratio, because the number of quotes that are about the target is estimated too. Its variance is that of
-- the linearised residual, with a finite-population correction.
residuals as (
    select
        *,
        sum(total) over same_label / sum(total) over (partition by group_id) as estimate,
        sum(smoothed_total) over same_label / sum(smoothed_related_total) over same_label as centre,
        hit_rate * (1 - centre) ** 2 + miss_rate * centre ** 2 - (hit_rate * (1 - centre) - miss_rate * centre) ** 2
            as residual_variance
    from totals
    where label <> 'unrelated'
    window same_label as (partition by group_id, label)
),
estimates as (
    select
        group_id, label, any_value(estimate) as estimate, any_value(centre) as centre,
        1.96 * sqrt(sum(stratum_size * unsampled_count * residual_variance / smoothed_size))
            / sum(smoothed_related_total) as margin,
        -- The bounds that the labels prove: no unlabelled quote has this stance, or all of them have.
        sum(known_count) / sum(labelled_count + unlabelled_count) as min_share,
        sum(known_count + unlabelled_count) / sum(labelled_count + unlabelled_count) as max_share
    from residuals
    group by group_id, label
)
select
    c.* exclude (group_id, quotes, labelled, predicted, audited, method),
    round(if(method in ('labels only', 'uncorrected'), quotes / (labelled + predicted), estimate), 6) as share,
    round(greatest(min_share, least(estimate, centre - margin)), 6) as share_low,
    round(least(max_share, greatest(estimate, centre + margin)), 6) as share_high,
    method, quotes, labelled, predicted, audited,
    coalesce(t.for_means, if(bill_id is null, 'is for ', 'wants to pass ') || coalesce(target, 'it')) as for_means,
    coalesce(t.against_means, if(bill_id is null, 'is against ', 'wants to reject ') || coalesce(target, 'it'))
        as against_means
from counts c
left join estimates using (group_id, label)
left join targets t using (target)
where labelled + predicted > 0
