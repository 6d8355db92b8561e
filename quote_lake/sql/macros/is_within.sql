/*
about = """Whether `day` is in the inclusive range from `valid_from` to `valid_to`, where a null bound is open. A null \
`day` matches only if both bounds are null."""
parameters = ["day", "valid_from", "valid_to"]
*/
coalesce((valid_from is null or valid_from <= day) and (valid_to is null or day <= valid_to), false)
