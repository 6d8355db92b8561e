/*
about = """Whether two names refer to the same chamber: one is a prefix of the other, as in Tweede Kamer and Tweede \
Kamer der Staten-Generaal."""
parameters = ["one", "other"]
*/
name_key(one) ^@ name_key(other) or name_key(other) ^@ name_key(one)
