/*
about = """Each stance for or against by a named party member, with the party's line. party_line rests on intervals \
that separate for from against, or else on four labelled quotes of the other members. Two thirds of those must agree, \
and so must most of the party's labels and validated predictions. provisional_line is for queues only: it also counts \
unvalidated predictions."""
*/
with member_stances as (
    select *, origin <> 'model' as is_labelled, label = 'for' as is_for
    from stances
    where label <> 'neutral' and target is not null and party <> 'unknown' and speaker_id is not null
),
speaker_counts as (
    select
        source, country, target, bill_id, party, speaker_id,
        count(*) as total_count, count(*) filter (is_for) as total_for_count,
        count(*) filter (is_labelled) as label_count, count(*) filter (is_labelled and is_for) as label_for_count,
        coalesce(sum(case when is_for then 1 else -1 end) filter (is_validated), 0) as validated_margin
    from member_stances
    group by all
),
party_counts as (
    select
        source, country, target, bill_id, party, speaker_id,
        sum(label_count) over same_party - label_count as other_count,
        sum(label_for_count) over same_party - label_for_count as other_for_count,
        sum(total_count) over same_party as total_count, sum(total_for_count) over same_party as total_for_count,
        sum(validated_margin) over same_party as validated_margin
    from speaker_counts
    window same_party as (partition by source, country, target, bill_id, party)
),
intervals as (
    select
        source, country, target, bill_id, party,
        case when max(share_low) > min(share_high) then arg_max(label, share) end as interval_line,
        max(share) / sum(share) as interval_share
    from stance_shares
    where grouped_by = 'party' and label <> 'neutral' and share_low is not null
    group by all
),
party_lines as (
    select
        o.*,
        case
            when interval_line is not null then interval_line
            when other_count < 4 then null
            when 3 * other_for_count >= 2 * other_count and validated_margin > 0 then 'for'
            when 3 * other_for_count <= other_count and validated_margin < 0 then 'against'
        end as party_line,
        case
            when interval_line is null then greatest(other_for_count, other_count - other_for_count) / other_count
            else interval_share
        end as party_share,
        case
            when party_line is not null then party_line
            when total_count < 4 then null
            when 3 * total_for_count >= 2 * total_count then 'for'
            when 3 * total_for_count <= total_count then 'against'
        end as provisional_line
    from party_counts o
    left join intervals i
        on (i.source, i.target, i.party) = (o.source, o.target, o.party)
        and i.country is not distinct from o.country and i.bill_id is not distinct from o.bill_id
)
select s.* exclude (is_for), party_line, party_share, provisional_line
from member_stances s
join party_lines l
    on (s.source, s.target, s.party, s.speaker_id) = (l.source, l.target, l.party, l.speaker_id)
    and s.country is not distinct from l.country and s.bill_id is not distinct from l.bill_id
