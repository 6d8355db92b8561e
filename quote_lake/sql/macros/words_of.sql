/*
about = "The words of `text`, in lower case."
parameters = ["text"]
*/
regexp_extract_all(lower(text), '[\pL\pN]+')
