/*
about = "The stance of the left and the right on each target."

[columns]
axis = "left, right or unknown."
*/
select
    source, country, target, bill_id, axis,
    label, share, share_low, share_high, method, quotes, labelled, predicted, audited, for_means, against_means
from stance_shares
where grouped_by = 'axis'
order by source, country, target, bill_id, axis, label
