/*
about = "Each speaker's stance on each target, with separate rows for each party that they represented."

[columns]
party = "The speaker's party on that day, or unknown."
speaker_name = "The speaker's name; unknown for all unnamed speakers combined."
*/
select
    source, country, target, bill_id, party, coalesce(speaker_name, 'unknown') as speaker_name, speaker_id,
    label, share, share_low, share_high, method, quotes, labelled, predicted, audited, for_means, against_means
from stance_shares
where grouped_by = 'speaker'
order by source, country, target, bill_id, party, speaker_name, speaker_id, label
