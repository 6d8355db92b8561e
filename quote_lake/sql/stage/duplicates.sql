/*
about = """The quotes that duplicate an earlier quote, each with the id of the original. Quotes are bucketed by hash \
key, and each is compared only with the first quote of its bucket."""
*/
with recursive attributed_quotes as (
    select
        unnest(quote_ids) as quote_id, document_id, source, said_on, speaker_id is not null as is_named,
        hash(source, coalesce(speaker_id, concat(ref, role))) as speaker
    from stage.mentions
    left join stage.identities using (mention_id)
),
signatures as (
    select
        -- Excluded quotes sort last: if one were the original, its duplicates would be excluded from statistics too.
        row_number() over (order by x.document_id is not null, said_on nulls last, quote_id) as ordinal,
        quote_id, source, said_on, is_named,
        document, story, has_versions,
        hash(speaker, pivots) as speaker_key,
        word_count >= 12 as is_distinctive,
        word_count >= 8 as allows_near_match,
        wording, bands, sketch
    from (from read.quote_signatures semi join stage.documents using (reading_id, document_id))
    join attributed_quotes c using (quote_id)
    join stage.quote_stories using (quote_id)
    left join stage.exclusions x on x.document_id = c.document_id
),
bucket_keys as (
    -- Identical text of any length, in another version of the story or another copy of the sitting or message.
    select ordinal, hash('story', speaker_key, story, wording) as key from signatures where has_versions
    union all
    -- Requotation: distinctive text on any date, or a short phrase on the same date. Unnamed speakers in different
    -- stories are treated as different people.
    select ordinal, hash('words', speaker_key, wording, if(is_named, null, story), if(is_distinctive, null, said_on))
    from signatures
    where source in ('news', 'labels') and (is_distinctive or is_named and said_on is not null)
    union all
    -- Near-duplicates, by MinHash band. In Wob dossiers they result from OCR of two scans of one page.
    select ordinal, hash(speaker_key, unnest(bands), if(is_named and is_distinctive and source <> 'wob', null, story))
    from signatures
    where source in ('news', 'labels') and is_distinctive
        or source in ('news', 'wob') and allows_near_match and has_versions
),
buckets as (
    select key, min(ordinal) as first_ordinal from bucket_keys group by key having count(*) > 1
),
duplicate_links as (
    select later.ordinal, min(earliest.ordinal) as first_ordinal
    from (
        select distinct ordinal, first_ordinal from bucket_keys join buckets using (key) where ordinal > first_ordinal
    ) pair
    join signatures later on later.ordinal = pair.ordinal
    join signatures earliest on earliest.ordinal = pair.first_ordinal
    -- A Hamming distance of 51 out of 256 bits corresponds to a Jaccard similarity of about 0.6 on word bigrams.
    where (later.wording = earliest.wording or bit_count(xor(later.sketch::bit, earliest.sketch::bit)) <= 51)
        -- Within one document, only a pull quote is a duplicate. Any other repetition was actually said twice.
        and (later.document <> earliest.document or later.source = 'news' and later.is_distinctive)
    group by later.ordinal
),
resolved_roots as (
    select ordinal, first_ordinal as root
    from duplicate_links
    where first_ordinal not in (select ordinal from duplicate_links)
    union all
    select duplicate_links.ordinal, resolved_roots.root
    from resolved_roots
    join duplicate_links on duplicate_links.first_ordinal = resolved_roots.ordinal
)
select copy.quote_id, earliest.quote_id as duplicate_of
from resolved_roots
join signatures copy on copy.ordinal = resolved_roots.ordinal
join signatures earliest on earliest.ordinal = resolved_roots.root
