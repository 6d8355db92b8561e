/*
about = "One row per daily meeting of an assembly or committee, or per part of a meeting that is in a separate file."

[columns]
assembly = "The council or parliament; null if neither the file nor its directory identifies it."
meeting = "The meeting's title."
held_on = "The date of the sitting; null if its files state none."
is_provisional = "Whether this is a provisional release, which the final release replaces."
is_upper_house = "Whether ParlaMint marks it as an upper house sitting. Its turns are not compared with seats."
*/
select
    d.document_id, f.assembly, f.title as meeting, f.published_on as held_on, d.country, s.is_provisional,
    s.is_upper_house
from stage.documents d
join read.sittings s using (reading_id, document_id)
join stage.sibling_facts f using (document_id)
