/*
about = """The documents that are not superseded by a revision, without their text. Join read.* tables on reading_id \
and document_id."""
*/
with document_versions as (
    select
        d.* exclude (text, quote_id) replace (coalesce(d.published_on, n.day) as published_on),
        r.* exclude (reading_id)
    from read.documents d
    join stage.readings r using (reading_id)
    left join stage.file_name_dates n using (reading_id)
),
-- A document without a key is superseded by a document in a later file at the same path that has the same title and
-- either identical text, or the same date and at least half of its sentences. Title and date alone are not enough,
-- because they also match two different columns of news briefs.
revision_candidates as (
    select reading_id, document_id, path, source, title, published_on, sequence, sentences
    from document_versions
    join read.document_signatures using (reading_id, document_id)
    where key is null and path in (select path from stage.readings where not is_latest)
),
text_hashes as (
    select
        reading_id, document_id, md5(text) as text_hash,
        if(2 * length(ascii_text) > length(text), md5(ascii_text), null) as ascii_hash
    from (
        select reading_id, document_id, text, regexp_replace(concat(title, text), '[^A-Za-z0-9]+', '', 'g') as ascii_text
        from read.documents
        semi join revision_candidates using (reading_id)
    )
),
identical_versions as (
    select reading_id, document_id
    from revision_candidates
    join text_hashes using (reading_id, document_id)
    where title is not null or source = 'news'
    qualify sequence < max(sequence) over (partition by path, title, text_hash)
),
-- A wrong encoding changes only the non-ASCII characters, so the corrected text has the same ASCII letters and digits.
garbled_versions as (
    select reading_id, document_id
    from revision_candidates
    join text_hashes using (reading_id, document_id)
    where ascii_hash is not null
    window same_letters as (partition by path, ascii_hash)
    qualify sequence < max(sequence) over same_letters and text_hash != arg_max(text_hash, sequence) over same_letters
),
superseded as (
    from identical_versions
    union all
    from garbled_versions
    union all
    select earlier.reading_id, earlier.document_id
    from revision_candidates earlier
    join revision_candidates later
        on later.path = earlier.path and later.title = earlier.title and later.sequence > earlier.sequence
        and later.published_on is not distinct from earlier.published_on
    where 2 * len(list_intersect(earlier.sentences, later.sentences)) >= greatest(len(earlier.sentences), 1)
)
select * exclude (key, revision, sequence, is_latest, arrival_rank)
from document_versions
left join (select reading_id, arrival_rank from stage.arrival_order) using (reading_id)
anti join superseded using (reading_id, document_id)
qualify row_number() over (
    partition by document_id order by revision desc, arrival_rank desc, is_latest desc, path, sequence desc
) = 1
