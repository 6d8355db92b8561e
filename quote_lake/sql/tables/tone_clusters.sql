/*
about = "Up to six clusters of tone, by k-means on tones.features."

[columns]
cluster = "The cluster number, by descending size in the fitted sample, starting at 1."
name = "The cluster's dominant polarity and emotion."
centre = "The centroid, in the order of tones.features."
*/
select cluster, c.name, c.centre, count(t.quote_id) as quotes
from model.tone_centres c
left join tones t using (cluster)
group by all
