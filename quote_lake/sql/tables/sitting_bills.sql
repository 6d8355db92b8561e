/*
about = "The bill that a target refers to in a sitting. Join a stance label on its quote's document_id and its target."

[columns]
bill_id = "The bill's assembly, year, session and number. The number alone is not unique."
assembly = "The council or parliament."
year = "The year in which the bill was numbered."
title = "The bill's title, if the sitting states one."
is_petition = "Whether it is a petition."
*/
with bills as (
    select
        b.document_id, b.target, f.assembly, f.speaker_scope, coalesce(b.year, year(f.published_on)) as year,
        -- Some assemblies restart bill numbers in each session. A petition keeps its number across sessions.
        if(b.is_petition, null, s.session) as session,
        b.title, b.is_petition
    from read.bills b
    semi join stage.documents d using (reading_id, document_id)
    join read.sittings s using (reading_id, document_id)
    join stage.sibling_facts f using (document_id)
)
select
    document_id, target,
    concat_ws('/', speaker_scope, coalesce(year::text, document_id), session, target) as bill_id,
    assembly, year, title, is_petition
from bills
