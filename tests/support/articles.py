"""Quote extraction from a few invented paragraphs. `language` is explicit because they are too short for detection."""

from quote_lake.sources.news.extraction.lexicon import load_news_lexicon
from quote_lake.sources.news.extraction.quotes import find_speech


def extract_speech(language, *paragraphs):
    return find_speech("\n\n".join(paragraphs), load_news_lexicon(language))


def extract_quotes(language, *paragraphs):
    return extract_speech(language, *paragraphs).quotes


def extract_quote_texts(language, *paragraphs):
    return [quote.text for quote in extract_quotes(language, *paragraphs)]


def extract_speakers(language, *paragraphs):
    return [(quote.speaker_name, quote.attribution) for quote in extract_quotes(language, *paragraphs)]
