/*
about = """The documents that are versions or copies of one another, each with the id of the earliest. A document is \
linked to the earliest one with which it shares most of the shorter document's sentences."""
*/
with recursive signatures as (
    select
        row_number() over (order by coalesce(d.published_on, f.published_on) nulls last, document_id) as ordinal,
        document_id, source, coalesce(d.published_on, f.published_on) as day,
        sentences, len(sentences) as sentence_count
    from stage.documents d
    join read.document_signatures using (reading_id, document_id)
    left join stage.sibling_facts f using (document_id)
    where source <> 'labels'
),
occurrences as (
    -- Sittings and letters contain formulaic sentences, so they are compared only within one date.
    select ordinal, day, hash(unnest(sentences), source, if(source = 'news', null, day)) as sentence
    from signatures
),
-- Each occurrence is compared only with the first, which avoids a quadratic join. A sentence that occurs on more than 5
-- dates, or in more than 20 undated files, is boilerplate.
repeated_sentences as (
    select sentence, min(ordinal) as first_ordinal from occurrences group by sentence having count(*) > 1
),
distinctive_occurrences as (
    select ordinal, first_ordinal
    from occurrences join repeated_sentences using (sentence)
    window same_sentence as (partition by sentence)
    qualify count(distinct day) over same_sentence <= 5 and count(*) filter (day is null) over same_sentence <= 20
),
pairs as (
    select
        later.ordinal, earliest.ordinal as first_ordinal, later.source, shared_count,
        greatest(later.sentence_count, earliest.sentence_count) as longer_count,
        -- A long document stores only its smallest hashes, so a pair is compared up to the lower of its two maxima.
        least(later.sentences[-1], earliest.sentences[-1]) as cutoff,
        least(
            len(list_filter(later.sentences, lambda sentence_hash: sentence_hash <= cutoff)),
            len(list_filter(earliest.sentences, lambda sentence_hash: sentence_hash <= cutoff))
        ) as shorter_count
    from (
        select *, count(*) as shared_count from distinctive_occurrences where ordinal > first_ordinal group by all
    ) pair
    join signatures later on later.ordinal = pair.ordinal
    join signatures earliest on earliest.ordinal = pair.first_ordinal
),
links as (
    select ordinal, min(first_ordinal) as first_ordinal
    from pairs
    where if(
        source = 'news',
        shared_count >= 0.6 * shorter_count and shared_count >= least(3, longer_count),
        shared_count >= 0.8 * longer_count
    )
    group by ordinal
),
resolved_roots as (
    select distinct first_ordinal as ordinal, first_ordinal as root
    from links
    where first_ordinal not in (select ordinal from links)
    union all
    select links.ordinal, resolved_roots.root
    from resolved_roots
    join links on links.first_ordinal = resolved_roots.ordinal
)
select member.document_id, earliest.document_id as story_id
from resolved_roots
join signatures member on member.ordinal = resolved_roots.ordinal
join signatures earliest on earliest.ordinal = resolved_roots.root
