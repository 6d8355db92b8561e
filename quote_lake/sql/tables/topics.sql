/*
about = "The topics: the bundled ones and those of the settings."

[columns]
search = "The search string that selects the topic's quotes."
language = "The language to which the search is restricted; null for all languages."
*/
select topic, search, language from input.topics
