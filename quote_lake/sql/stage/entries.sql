/*
about = "The inventory entries, each with the documents that match its number or title."
*/
with entries as (
    select
        e.* exclude (reading_id, quote_id, document_id), e.document_id as inventory_id, p.dossier_id,
        left(sha256(e.document_id || ' ' || e.position), 20) as entry_id
    from read.entries e
    join stage.documents d using (reading_id, document_id)
    join stage.dossier_documents p using (document_id)
    -- An inventory supplied as both a spreadsheet and a PDF yields one entry per document.
    qualify coalesce(e.reference, e.number) is null or e.document_id = min(e.document_id) over (
        partition by p.dossier_id, e.reference, e.number, e.dated_on, e.verdict
    )
),
released_documents as (
    select
        *, regexp_replace(parse_filename(path), '\.\w+$', '') as stem,
        count(*) over (partition by path) = 1 as is_only_document
    from stage.dossier_documents
    where kind in ('email', 'document')
),
-- The names under which a document may be listed: its stamped number, its file name, or that name's leading number.
document_names as (
    select r.document_id, r.dossier_id, s.number as raw_text, 1 as match_rank
    from read.stamps s
    join stage.documents d using (reading_id, document_id)
    join released_documents r using (document_id)
    union all
    select document_id, dossier_id, stem, 2 from released_documents
    union all
    -- Matches "Doc. 12a Verslag.pdf", but not a file name that starts with a date.
    select document_id, dossier_id, regexp_extract(
        lower(stem),
        '^(?:doc(?:ument)?|nr|bijlage)?[ ._-]*'
            || '((?:[a-z]\.?)?\d+(?:\.\d+)*[.-]?[a-z]?)'
            || '(?:$|[ ._)-]+[^\d ._-]|[ _]+-? ?\d)',
        1
    ), 3
    from released_documents
    where not regexp_matches(stem, '^\d+[-_ .]\d\d?[-_ .]\d+') and (is_only_document or path not like '%.pdf')
),
entry_names as (
    select entry_id, dossier_id, unnest([reference, number, regexp_replace(title, '(\.\w{3,4})+$', '')]) as raw_text
    from entries
),
-- 012, 12.0 and 12. normalise to the same key, as do 12.a and 12 A. 1.2 and 12 stay distinct.
normalised_names as (
    select
        *, regexp_replace(lower(raw_text), '^0+|[^\pL\d.]|\.0$|\.+$', '', 'g') as stripped_name,
        regexp_replace(stripped_name, '\.(\pL)|(\pL)\.', '\1\2', 'g') as key
    from (select * from document_names union all by name select * from entry_names)
    where raw_text <> ''
),
-- A key shared by several entries is ambiguous, so it is dropped.
unique_names as (
    select dossier_id, key, min(entry_id) as entry_id
    from normalised_names
    where entry_id is not null and key <> ''
    group by all
    having count(distinct entry_id) = 1
),
links as (
    select c.document_id, first(n.entry_id order by c.match_rank, len(key) desc, key) as entry_id
    from normalised_names c
    join unique_names n using (dossier_id, key)
    where c.document_id is not null
    group by c.document_id
),
entry_documents as (
    select entry_id, list(document_id order by d.path, d.first_page) as document_ids
    from links
    join stage.documents d using (document_id)
    group by entry_id
)
select * from entries left join entry_documents using (entry_id)
