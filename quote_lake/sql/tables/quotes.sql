/*
about = "One row per contiguous span of a speaker's own words."

[columns]
text = "The quoted text: documents.text[char_start:char_end], as a Python slice."
char_start = "The start offset in the document's text, 0-based."
char_end = "The end offset, exclusive."
passage_id = "Shared by the parts of one statement or speech."
attribution = "The method that identified the speaker; human if a user corrected it."
speaker_probability = """The probability that the speaker of a news quote is right; 1 if a user corrected it. Null for \
an unnamed speaker, for one that the annotator chose, and where the source states the speaker."""
party_source = """stated, if the source gives the party; roster, if only a roster does; nearby, if it is inferred from \
the speaker's other turns within a year."""
role = "The speaker's role or office."
employer = "The speaker's employer or organisation."
medium = "The medium that the speaker addressed, such as another newspaper."
speech_verb = "The reporting verb of the attribution."
is_chair = "Whether the speaker was chairing the sitting."
duplicate_of = """The first quote in this source with identical or nearly identical text by this speaker; null for the \
first quote itself."""
role_type = """The type of the role, such as expert; politician for a speaker who has a party and is a leader or has \
no role."""
employer_type = "The type of the employer, such as media or finance."
is_politician = """Whether the speaker was a politician at that time: a roster gives them a seat or an office, or a \
source gives them a party or a political role within a year."""
is_off_topic = "Whether a user marked the quote or its document as off topic, or its outlet is excluded."
external_id = "The quote's id in a label file."
*/
with quote_mentions as (
    select unnest(quote_ids) as quote_id, mention_id from stage.mentions
),
quote_decisions as (
    select
        subject_id as quote_id,
        bool_or(value = 'true') filter (kind = 'off_topic') as is_off_topic,
        min(value) filter (kind = 'label' and task = 'role') as role_type,
        min(value) filter (kind = 'label' and task = 'employer') as employer_type
    from stage.decisions
    group by subject_id
),
typed_attributions as (
    select
        a.*, s.name as speaker_name, e.type as employer_type,
        if(a.party is not null and coalesce(r.type, 'leader') = 'leader', 'politician', r.type) as role_type
    from stage.attributions a
    left join speakers s using (speaker_id)
    left join (from stage.types where field = 'role') r on r.raw_text = a.role
    left join (from stage.types where field = 'employer') e on e.raw_text = a.employer
)
select
    quote_id, document_id, q.source, q.language, d.country, r.text, q.char_start, q.char_end, q.page, q.said_on,
    d.speaker_id, d.speaker_name, q.passage_id,
    case when d.is_corrected then 'human' when q.speaker_name is null or d.speaker_id is not null then q.attribution end
        as attribution,
    case when d.speaker_id is null then null when d.is_corrected then 1 else q.speaker_probability end
        as speaker_probability,
    d.party, d.party_source,
    d.role, coalesce(human.role_type, d.role_type) as role_type,
    d.employer, coalesce(human.employer_type, d.employer_type) as employer_type,
    d.medium, q.speech_verb, q.is_chair, mention_id in (from stage.politicians) as is_politician,
    coalesce(x.is_excluded, false) or coalesce(human.is_off_topic, x.is_off_topic, false) as is_off_topic,
    duplicates.duplicate_of, q.external_id
from read.quotes r
join stage.utterances q using (reading_id, document_id, quote_id)
join quote_mentions using (quote_id)
join typed_attributions d using (mention_id)
left join stage.duplicates using (quote_id)
left join quote_decisions human using (quote_id)
left join stage.exclusions x using (document_id)
