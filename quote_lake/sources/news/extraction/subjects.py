"""Detection of the subject of a speech verb: before it, after it, or shared with an earlier verb."""

from collections.abc import Sequence

from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.mentions import EntityMention
from quote_lake.sources.news.extraction.phrases import compile_tag_pattern
from quote_lake.sources.news.extraction.tags import Tag, get_tag_at
from quote_lake.sources.news.extraction.titles import JobTitle

# Maximum distances between a subject and its verb. The limits also keep run time linear in sentence length.
MAX_WORDS_BEFORE_VERB, MAX_WORDS_AFTER_VERB, MAX_PARENTHETICAL_WORDS = 5, 10, 45
MAX_MAIN_SUBJECT_CANDIDATES = 5

# Roe has also said; Roe, who on Monday said; har hun tidligere sagt
_INTERVENING_TAGS = Tag.ADVERB + Tag.MODIFIER + Tag.TIME + Tag.TO + Tag.WHO + Tag.IS
# Til Ritzau siger X
_FRONTED_PHRASE_PATTERN = compile_tag_pattern("preposition [^comma verb weak_verb adverb is who that quote]{1,12}")
# with the new mayor
_PREPOSITION_PATTERN = compile_tag_pattern("[preposition according] (determiner descriptive? | [modifier number])? $")
_SUBJECT_PREFIX_PATTERN = compile_tag_pattern("""
    ( [the who] adverb{0,2} time? of | [adverb time]{0,2} )                         # hedder det hos; said later
    (   determiner? descriptive{0,3} (and word)?                                    # en glad og tilfreds Bo Holm
    |   ONE_OF? determiner? descriptive{1,3} (of the? [word body proper]{1,3})? comma   # manden bag idéen, Bo Holm
    |   OWNER                                                                       # NBC's Zoltan Roe
    )
""")
_FUNCTION_WORDS_PATTERN = compile_tag_pattern("[adverb time the who of number modifier owner_name]*")
# siger den 34-årige
_UNKNOWN_SUBJECT_PATTERN = compile_tag_pattern("""
    ([the who] adverb{0,2} of | adverb{0,2}) (?P<phrase> ONE_OF? determiner? descriptive{0,2} [word number] )
""")
_ORIGIN_PREFIX_PATTERN = compile_tag_pattern("""
    [determiner who]? [adverb time modifier word]{0,4}          # lyder budskabet fra
    (   (?P<place> of determiner? [word modifier]{1,3} )        # står der i en rapport fra
    |   to an? [word modifier]{1,3} (?=of)                      # lød det med et smil fra
    )? (?=preposition)
""")
# Men Holm, …, siger; "…", har Holm, …, sagt
_SENTENCE_PREFIX_PATTERN = compile_tag_pattern("[that and adverb]? | quote comma adverb")
_TITLE_REMAINDER_PATTERN = compile_tag_pattern("(and (?=proper))? [word modifier role body]{0,3}")
_CLAUSE_START_TAGS = Tag.THAT + Tag.AND + Tag.ADVERB


def is_prepositional_object(tags: str, mention: EntityMention) -> bool:
    """Return True if `mention` follows a preposition and therefore cannot be a subject."""
    return bool(_PREPOSITION_PATTERN.search(tags, max(mention.start - 3, 0), mention.start))


class SubjectFinder:
    """Subject lookup within one sentence. `verb_index` is always the word index of a speech verb."""

    def __init__(
        self, words: Sequence[str], tags: str, mentions: Sequence[EntityMention], lexicon: NewsLexicon
    ) -> None:
        self._words, self._tags, self._mentions, self._lexicon = words, tags, mentions, lexicon
        self.mentions_by_start = {mention.start: mention for mention in mentions}
        self.mentions_by_end = {mention.end: mention for mention in mentions}

    def find_preceding_subject(self, verb_index: int) -> EntityMention | None:
        tags, end = self._tags, verb_index
        while (
            end > max(verb_index - MAX_WORDS_BEFORE_VERB, 0)
            and end not in self.mentions_by_end
            and tags[end - 1] in _INTERVENING_TAGS
        ):
            end -= 1
        is_relative = Tag.WHO in tags[end:verb_index]
        if mention := self.mentions_by_end.get(end):
            is_fronted = self._lexicon.verb_comes_second and _FRONTED_PHRASE_PATTERN.fullmatch(tags, 0, verb_index)
            # In `among voters, Senator Roe said`, the preposition governs only the words before the comma.
            is_object = is_prepositional_object(tags, mention) and Tag.COMMA not in tags[mention.start : end]
            return None if is_fronted or (is_object and not is_relative) else mention
        if get_tag_at(tags, end - 1) != Tag.COMMA:
            return None
        apposition = self.mentions_by_end.get(end - 1)
        if is_relative:
            return apposition
        # Mrs. Roe's spokesman, Tom Holm, said
        is_named_apposition = (
            apposition and apposition.name and apposition.title and not self._lexicon.verb_comes_second
        )
        return self._find_subject_before_parenthetical(verb_index, end) or (apposition if is_named_apposition else None)

    def _find_subject_before_parenthetical(self, verb_index: int, end: int) -> EntityMention | None:
        """Return the clause-initial subject before a parenthetical: `Jane Roe, who has run the clinic, said`."""
        start = max(verb_index - MAX_PARENTHETICAL_WORDS, 0)
        start = max(start, self._tags.rfind(Tag.QUOTE, start, verb_index))
        candidates = (
            self.mentions_by_end[word_index] for word_index in range(start, end) if word_index in self.mentions_by_end
        )
        return next(
            (mention for mention in candidates if not mention.is_pronoun and self._has_parenthetical(mention)), None
        )

    def _has_parenthetical(self, mention: EntityMention) -> bool:
        has_comma = self._tags[mention.end] == Tag.COMMA
        if self._lexicon.verb_comes_second:
            return has_comma and bool(_SENTENCE_PREFIX_PATTERN.fullmatch(self._tags, 0, mention.start))
        opens_clause = self._is_preceded_by(mention, _CLAUSE_START_TAGS + Tag.QUOTE + Tag.COMMA + Tag.DASH)
        return opens_clause and (has_comma or bool(mention.title))

    def find_following_subject(self, verb_index: int, is_certain: bool) -> EntityMention | None:
        """Return the subject after the verb at `verb_index`, or None.

        `is_certain` is True if a quote directly precedes the verb, so that the subject must follow it.
        """
        if (origin_index := self._find_origin_index(verb_index)) is not None:
            return self._find_next_subject(origin_index + 1, is_certain=True)
        has_preposition = self._tags.startswith(Tag.ACCORDING + Tag.TO, verb_index)
        subject = self._find_next_subject(verb_index + 1 + has_preposition, is_certain)
        # `lyder forklaringen` and `lyder det i rapporten` have no speaker.
        is_inanimate = subject and (subject.is_organisation or not subject.name) and self._is_impersonal(verb_index)
        return None if is_inanimate else subject

    def _find_origin_index(self, verb_index: int) -> int | None:
        """Return the index of `fra` in `lyder budskabet fra X` or `konkluderer en rapport fra X`, where X speaks."""
        match = _ORIGIN_PREFIX_PATTERN.match(self._tags, verb_index + 1)
        if not match or self._words[match.end()] not in self._lexicon.words.origins:
            return None
        is_message = self._is_impersonal(verb_index) and not match["place"]
        return match.end() if is_message or self._lexicon.is_medium(self._words[match.end() - 1]) else None

    def _find_next_subject(self, start: int, is_certain: bool) -> EntityMention | None:
        candidates = [
            self.mentions_by_start[word_index]
            for word_index in range(start, start + MAX_WORDS_AFTER_VERB)
            if word_index in self.mentions_by_start and _SUBJECT_PREFIX_PATTERN.fullmatch(self._tags, start, word_index)
        ]
        if candidates and (is_certain or _FUNCTION_WORDS_PATTERN.fullmatch(self._tags, start, candidates[0].start)):
            # Prefer a personal name, as in `sagde partiets veteran Bo Holm`.
            subject = next(
                (mention for mention in candidates if mention.name and not mention.is_organisation), candidates[0]
            )
            return self._find_name_after_title(subject) or subject
        if is_certain and (match := _UNKNOWN_SUBJECT_PATTERN.match(self._tags, start)):
            words = self._words[slice(*match.span("phrase"))]
            is_indefinite = match["phrase"][0] == Tag.AN or any(map(str.isdigit, words))  # de 11 biskopper
            return EntityMention(
                *match.span("phrase"), title=JobTitle(head=words[-1].lower()), is_indefinite=is_indefinite
            )
        return None

    def _find_name_after_title(self, mention: EntityMention) -> EntityMention | None:
        """Return the person if `mention` is only the start of their title: `said Fjord Maps lead Ann Roe`."""
        is_person = mention.is_pronoun or self._tags[mention.start] == Tag.GIVEN or (mention.name and mention.title)
        if is_person or self._lexicon.verb_comes_second:
            return None
        match = _TITLE_REMAINDER_PATTERN.match(self._tags, mention.end)
        followers = map(self.mentions_by_start.get, range(mention.end, match.end() + 1)) if match else ()
        return next((other for other in followers if other and len(other.name) > 1 and not other.is_organisation), None)

    def find_main_subject(self, verb_index: int) -> EntityMention | None:
        """Return the subject of the main clause, as in `Roe left early, saying`, or None."""
        first_mention = next(
            (
                mention
                for mention in self._mentions[:MAX_MAIN_SUBJECT_CANDIDATES]
                # A mention before a dash is a dateline.
                if not is_prepositional_object(self._tags, mention) and get_tag_at(self._tags, mention.end) != Tag.DASH
            ),
            None,
        )
        if (
            not first_mention
            or first_mention.end > verb_index
            or not self._is_preceded_by(first_mention, _CLAUSE_START_TAGS + Tag.COMMA + Tag.DASH)
        ):
            return None
        # In `Congress called a hearing, where he appeared, saying` the verb belongs to the later clause.
        intervening_tags = self._tags[max(first_mention.end, verb_index - MAX_PARENTHETICAL_WORDS) : verb_index]
        return None if first_mention.is_organisation and Tag.PRONOUN in intervening_tags else first_mention

    def _is_preceded_by(self, mention: EntityMention, tags: str) -> bool:
        """Return True if `mention` starts the sentence or follows a word with one of `tags`."""
        return mention.start == 0 or self._tags[mention.start - 1] in tags

    def _is_impersonal(self, verb_index: int) -> bool:
        return self._words[verb_index].lower() in self._lexicon.words.impersonal_verbs
