/*
about = "The rows of label files that have an empty label, which requests a prediction."
*/
select distinct quote_id, task, target
from read.labels
semi join stage.readings using (reading_id)
where label is null
