/*
about = """The speaker that a user gave each quote, normalised like a roster's name. A correction also applies to the \
quote's copies that have none of their own: otherwise they would keep the wrong speaker and be counted separately."""
*/
with corrections as (
    select d.subject_id as quote_id, d.decision_id, t.name, t.party
    from stage.decisions d
    left join stage.typed_names t on t.raw_text = d.value and t.stated_party is null
    where d.kind = 'speaker'
),
-- stage.duplicates depends on these corrections, so its rules are applied here to pairs, by the extracted speakers.
text_keys as not materialized (
    select quote_id, hash(pivots, unnest(bands || [wording])) as text_key from read.quote_signatures
),
pairs as (
    select distinct corrected.quote_id as corrected_id, copy.quote_id as copy_id
    from (from text_keys semi join corrections using (quote_id)) corrected
    join text_keys copy using (text_key)
),
paired_quotes as (
    select
        quote_id, q.source, q.said_on, document, story, wording, sketch, word_count,
        name_key(coalesce(t.name, q.speaker_name)) as key, concat(q.speaker_ref, q.role) as description
    from (from stage.quotes where quote_id in (select copy_id from pairs)) q
    join read.quote_signatures using (reading_id, document_id, quote_id)
    join stage.quote_stories using (quote_id)
    left join stage.typed_names t on t.raw_text = q.speaker_name and t.stated_party is not distinct from q.party
),
-- Two spellings denote one speaker if a roster lists both, or if a user merged them.
speaker_ids as (
    select key, list(speaker_id) as speaker_ids
    from (
        select key, speaker_id from stage.name_forms semi join paired_quotes using (key)
        union
        select key, coalesce(speaker_id, speaker_id_of(key, null))
        from paired_quotes left join stage.merges on merged_id = speaker_id_of(key, null)
    )
    group by key
),
identified_quotes as (
    from paired_quotes left join speaker_ids using (key)
),
copies as (
    select corrected_id, copy_id
    from pairs
    join identified_quotes a on a.quote_id = corrected_id
    join identified_quotes b on b.quote_id = copy_id
    where a.source = b.source
        and (
            list_has_any(a.speaker_ids, b.speaker_ids) or suffix(a.key, b.key) or suffix(b.key, a.key)
            or coalesce(a.key, b.key) is null and a.description = b.description
        )
        and (
            a.wording = b.wording
            or a.source <> 'minutes' and least(a.word_count, b.word_count) >= 8
                and bit_count(xor(a.sketch::bit, b.sketch::bit)) <= 51
        )
        and case
            when a.document = b.document then a.source = 'news' and b.word_count >= 12
            when a.story = b.story then true
            else a.source in ('news', 'labels') and a.key is not null
                and (b.word_count >= 12 or a.wording = b.wording and a.said_on = b.said_on)
        end
)
select quote_id, name, party from corrections
union all
select copy_id, name, party
from copies join corrections on quote_id = corrected_id
where copy_id not in (select quote_id from corrections)
qualify row_number() over (partition by copy_id order by decision_id desc) = 1
