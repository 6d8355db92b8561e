/*
about = "The sort key of a quote in the pseudo-random order from which the audit sample of `target` is drawn."
parameters = ["quote_id", "target"]
*/
md5(quote_id || target)
