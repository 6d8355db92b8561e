/*
about = "The name keys of placeholder values that stand for an unknown name or party."
*/
select distinct name_key(word) as key from input.placeholders
