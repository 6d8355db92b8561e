/*
about = "The tone and cluster of each counted news quote, from its label or else the model's prediction."

[columns]
party = "The speaker's party on that day, or unknown."
role_type = "The type of the speaker's role, or unknown."
polarity = "positive, neutral or negative."
emotion = "The most probable of the emotions that are present, or none."
is_validated = "Whether the polarity model was evaluated on real labels in the quote's language."
features = """The probabilities of positive, neutral and negative, then the emotion one-hot encoded over the eight \
emotions in alphabetical order."""
cluster = "The cluster in tone_clusters with the nearest centroid."
*/
with distances as (
    select *, [list_distance(features, centre::float[]) for centre in centres] as distances
    from stage.tone_features, (select list(centre order by cluster) as centres from model.tone_centres)
)
select * exclude (centres, distances), list_position(distances, list_min(distances)) as cluster from distances
