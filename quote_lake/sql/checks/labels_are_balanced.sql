/*
about = "No label's share of a task, language and target exceeds checks.max_label_share."
asset = "labels"
expect = { type = "expect_column_values_to_be_between", max_value = "$max_label_share" }
*/
select
    concat_ws(' ', task, language, target, label) as subject,
    sum(quotes) / sum(sum(quotes)) over (partition by task, language, target) as value
from label_skew
group by task, language, target, label
-- Skip groups of fewer than 30 labels, whose shares are too noisy.
qualify sum(sum(quotes)) over (partition by task, language, target) >= 30
