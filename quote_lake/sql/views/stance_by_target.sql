/*
about = "The stance of all speakers together on each target. Bills are in stance_by_bill."
*/
select
    source, country, target,
    label, share, share_low, share_high, method, quotes, labelled, predicted, audited, for_means, against_means
from stance_shares
where grouped_by = 'all' and bill_id is null
order by source, country, target, label
