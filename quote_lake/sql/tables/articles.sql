/*
about = "The documents that are news articles."

[columns]
url = "The article's URL, from the file, or else from the feed that fetched it."
byline = "The author as an archive export states it."
section = "The section of the outlet as an archive export states it."
story_id = "The document_id of the earliest version, shared by all versions and copies of one story."
is_off_topic = "Whether a user marked the article as off topic."
is_excluded = "Whether the settings exclude its outlet or file."
*/
select
    document_id, d.title, a.outlet, coalesce(a.url, f.url) as url, d.published_on,
    coalesce(s.story_id, document_id) as story_id,
    coalesce(x.is_off_topic, false) as is_off_topic,
    coalesce(x.is_excluded, false) as is_excluded,
    a.byline, a.section
from stage.documents d
left join read.articles a using (reading_id, document_id)
left join input.fetches f on f.file_id = d.file_id
left join stage.stories s using (document_id)
left join stage.exclusions x using (document_id)
where d.source = 'news'
