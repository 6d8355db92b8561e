/*
about = "The feeds in the settings, and how their last run ended."

[columns]
feed = "The feed's name."
kind = "rss, sitemap, folketing, tweede_kamer, diet or wikidata."
queued_count = "The number of listed files that are left for the next run."
problem = "What went wrong in the last run. Null if nothing did."
*/
select feed, kind, queued_count, problem from input.feeds
