/*
about = """The speaker id for the name_key `key`, before merges. `apart` disambiguates speakers with the same name and \
is usually null. Adding a roster later therefore changes no id."""
parameters = ["key", "apart"]
*/
left(sha256(key || ' ' || coalesce(apart, '')), 20)
