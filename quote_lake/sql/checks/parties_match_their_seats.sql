/*
about = "No party's share of a source's quotes differs from its seat share by more than checks.max_party_gap."
asset = "representation"
expect = { type = "expect_column_values_to_be_between", max_value = "$max_party_gap" }
*/
select
    concat_ws(' ', source, country, o.value, if(compared_share > seat_share, 'above', 'below'), 'its seats') as subject,
    abs(compared_share - seat_share) as value
from overall_representativity o
where dimension = 'party'
-- Skip groups of fewer than 30 quotes, whose shares are too noisy.
qualify sum(compared_quotes) over (partition by source, country, speaker_type) >= 30 and seat_share is not null
