/*
about = "The speeches for and against each bill or petition. These are counts of speeches, not of votes."

[columns]
year = "The year in which the bill was numbered."
title = "The bill's title, if a sitting states one."
assembly = "The council or parliament."
*/
select
    s.source, s.country, bill_id, b.assembly, b.year, s.target, b.title,
    label, share, share_low, share_high, method, quotes, labelled, predicted, audited, for_means, against_means
from stance_shares s
join bills b using (bill_id)
where grouped_by = 'all'
order by b.assembly, b.year, s.target, bill_id, label
