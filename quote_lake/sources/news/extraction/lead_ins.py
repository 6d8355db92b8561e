"""Lead-ins: the speaker that the narration implies for a quote without its own attribution."""

from collections.abc import Iterator, Sequence

from quote_lake.sources.news.extraction.attribution import Attribution, SentenceAnalysis
from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.phrases import compile_tag_pattern
from quote_lake.sources.news.extraction.tags import Tag

_VERB_BEFORE_NAME_PATTERN = compile_tag_pattern("[^capitalised pronoun role quote]{1,6} verb")


def find_lead_ins(analyses: Sequence[SentenceAnalysis], lexicon: NewsLexicon) -> Iterator[Attribution | None]:
    """Yield, for each item of `analyses`, the attribution that a quote at the start of that sentence would get."""
    lead_in = paragraph_lead_in = None
    for analysis, next_analysis in zip(analyses, [*analyses[1:], None], strict=False):
        yield lead_in
        sentence = analysis.sentence
        paragraph_continues = (
            next_analysis is not None and next_analysis.sentence.paragraph_index == sentence.paragraph_index
        )
        if not sentence.is_aside:
            quote_is_next = (
                next_analysis is not None and paragraph_continues and next_analysis.sentence.tags.startswith(Tag.QUOTE)
            )
            lead_in = _find_next_lead_in(analysis, lead_in, quote_is_next, lexicon)
        # The current source answers a question, even if the interviewer mentions other persons before asking it.
        if sentence.words[-1] == "?" and _is_source(paragraph_lead_in) and lead_in and not _is_source(lead_in):
            lead_in = paragraph_lead_in
        if not paragraph_continues:
            paragraph_lead_in = lead_in


def attribute_to_subject(analysis: SentenceAnalysis, lexicon: NewsLexicon) -> Attribution | None:
    """Attribute the quotes of a sentence without a speech verb to its subject, if it mentions no other person."""
    sentence, colon_quote_tags = analysis.sentence, Tag.COLON + Tag.QUOTE
    # In `Roe was branded "…"` and `Roe heard from a teacher: "…"`, the subject is not the speaker.
    is_passive = colon_quote_tags not in sentence.tags and not lexicon.words.passives.isdisjoint(sentence.words)
    # The same holds for Roe in `The ad says Roe "…"`.
    is_object = not lexicon.verb_comes_second and _VERB_BEFORE_NAME_PATTERN.match(sentence.tags)
    is_speaker = analysis.person_count == 1 and not (
        is_passive or is_object or Tag.ROLE + colon_quote_tags in sentence.tags
    )
    return Attribution(analysis.subject, "lead_in") if analysis.subject and is_speaker else None


def _find_next_lead_in(
    analysis: SentenceAnalysis, previous_lead_in: Attribution | None, quote_is_next: bool, lexicon: NewsLexicon
) -> Attribution | None:
    """Return the lead-in that applies after the sentence of `analysis`.

    `quote_is_next` is True if the next sentence is in the same paragraph and starts with a quote.
    """
    sentence = analysis.sentence
    attributions = [attribution for attribution in analysis.attributions if attribution.cue and attribution.cue.subject]
    human_attributions = [attribution for attribution in attributions if attribution.speaker.is_human]
    if analysis.announced_speaker:
        return Attribution(analysis.announced_speaker, "lead_in")
    if human_attributions or analysis.label_attribution:
        return analysis.label_attribution or human_attributions[-1]
    if previous_lead_in and sentence.words[-1] == "?":
        return previous_lead_in
    if person := analysis.subject:
        is_introduced = (
            sentence.ends_with_colon or sentence.is_reaction(lexicon) or (quote_is_next and analysis.person_count == 1)
        )
        return Attribution(person, "lead_in") if person.is_source or person.is_prominent or is_introduced else None
    if attributions and (sentence.spans or sentence.ends_with_colon):
        return attributions[-1]
    # The subject of a publishing verb such as `skriver` is rarely the next speaker.
    publishing_verbs = lexicon.words.publishing_verbs | lexicon.words.sources
    if organisation_attributions := [
        attribution for attribution in attributions if attribution.cue and attribution.cue.verb not in publishing_verbs
    ]:
        return organisation_attributions[-1] if organisation_attributions[-1].speaker.name else None
    has_verb = Tag.VERB in sentence.tags or Tag.WEAK_VERB in sentence.tags  # Videre stod der i brevet:
    announces_another = sentence.ends_with_colon and (analysis.person_count or has_verb)
    is_about_a_group = any(mention.is_plural and mention.start <= 1 for mention in sentence.mentions[:1])
    changes_speaker = sentence.is_reaction(lexicon) or (
        is_about_a_group and quote_is_next and not _is_source(previous_lead_in)
    )
    return None if announces_another or changes_speaker else previous_lead_in


def _is_source(attribution: Attribution | None) -> bool:
    return attribution is not None and attribution.speaker.is_source
