/*
about = "Whether `name` is a single word, ignoring particles such as van der."
parameters = ["name"]
*/
regexp_full_match(name, '(?i)((van|von|de|den|der|ten|ter|te|het|op|in|af|.t) )*\S+')
