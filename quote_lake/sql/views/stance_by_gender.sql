/*
about = "Each gender's stance on each target, separately for politicians and others."

[columns]
gender = "female, male, other or unknown."
*/
select
    source, country, target, bill_id, speaker_type, gender,
    label, share, share_low, share_high, method, quotes, labelled, predicted, audited, for_means, against_means
from stance_shares
where grouped_by = 'gender'
order by source, country, target, bill_id, speaker_type, gender, label
