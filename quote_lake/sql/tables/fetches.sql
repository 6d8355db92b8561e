/*
about = "The origin of each file that a feed fetched. Join `documents` on file_id to find the URL of a quote."

[columns]
feed = "The name of the feed that fetched the file."
url = "The URL of the response, after redirects."
fetched_at = "When the response was received, in UTC."
*/
select file_id, feed, url, fetched_at from input.fetches semi join input.arrivals using (file_id)
