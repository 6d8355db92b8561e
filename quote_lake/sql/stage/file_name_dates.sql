/*
about = """The date in the name of each news file that has one article and no date of its own. The name of a file with \
several articles dates the export."""
*/
select reading_id, file_id, n.day
from input.file_name_dates n
join stage.readings using (file_id)
join read.documents d using (reading_id)
group by all
having count(*) = 1 and count(d.published_on) = 0
