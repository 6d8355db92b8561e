from hypothesis import given
from hypothesis import strategies as st

from quote_lake.ingestion.tables import build_arrow_tables
from quote_lake.schemas.documents import Document, ParseResult, Quote

# A small vocabulary, so that a document often repeats a quote.
quote_texts = st.lists(st.sampled_from(["ja", "nej", "måske", "賛成"]), min_size=1, max_size=3).map(" ".join)
quote_text_lists = st.lists(quote_texts, min_size=1, max_size=8)


def build_document(texts, prefix="", key="article"):
    text, quotes = prefix, []
    for words in texts:
        quotes.append(Quote(words, len(text), len(text) + len(words)))
        text += words + "\n"
    return Document(text, "article", key=key, quotes=quotes)


def compute_quote_ids(*documents, reading_id="reading"):
    return build_arrow_tables(reading_id, ParseResult(documents))["read.quotes"]["quote_id"].to_pylist()


@given(quote_text_lists, st.lists(st.sampled_from([None, "a", "b"]), min_size=1, max_size=4))
def test_quotes_with_equal_text_have_distinct_ids(texts, keys):
    quote_ids = compute_quote_ids(*(build_document(texts, key=key) for key in keys))
    document_count = keys.count(None) + len(set(keys) - {None})
    assert len(set(quote_ids)) == len(quote_ids) == document_count * len(texts)


@given(quote_text_lists, st.text(max_size=20), st.sampled_from(["  ", "\n", "\xa0"]))
def test_quote_id_is_independent_of_offsets_whitespace_and_file(texts, prefix, space):
    revised = build_document([text.replace(" ", space) for text in texts], prefix)
    assert compute_quote_ids(revised, reading_id="another") == compute_quote_ids(build_document(texts))


@given(quote_text_lists, st.integers(0, 8))
def test_inserting_a_quote_preserves_the_other_ids(texts, index):
    quote_ids = compute_quote_ids(build_document([*texts[:index], "noget nyt", *texts[index:]]))
    del quote_ids[min(index, len(texts))]
    assert quote_ids == compute_quote_ids(build_document(texts))


@given(quote_text_lists, quote_text_lists)
def test_quote_id_is_never_reused_for_other_text(texts, other_texts):
    text_by_id = dict(zip(compute_quote_ids(build_document(texts)), texts, strict=True))
    assert all(
        text_by_id.get(key, text) == text
        for key, text in zip(compute_quote_ids(build_document(other_texts)), other_texts, strict=True)
    )
