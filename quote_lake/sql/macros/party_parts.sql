/*
about = "The name_key of each part of a party name. A. Socialdemokratiet and Socialdemokratiet (S) each have two parts."
parameters = ["written"]
*/
list_filter(
    list_transform(
        regexp_split_to_array(regexp_replace(written, '^(\pL)[.:] ?(\pL\pL)', '\1(\2'), '[()（）\[\]]| [-–—] '),
        lambda part: name_key(part)
    ),
    lambda key: key <> ''
)
