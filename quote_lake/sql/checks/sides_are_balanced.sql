/*
about = "Neither the left's nor the right's share of a source's quotes exceeds checks.max_axis_share."
asset = "representation"
expect = { type = "expect_column_values_to_be_between", max_value = "$max_axis_share" }
*/
select concat_ws(' ', source, country, speaker_type, o.value) as subject, quote_share as value
from overall_representativity o
where dimension = 'axis' and o.value <> 'unknown'
-- Skip groups of fewer than 30 quotes, whose shares are too noisy.
qualify sum(quotes) over (partition by source, country, speaker_type) >= 30
