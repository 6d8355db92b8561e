"""Compare quote and speaker extraction from English text with textacy on spaCy's small model, excluding load time.

python -m benchmarks.quotes ENGLISH_TXT_DIRECTORY
"""

import sys

from benchmarks.timing import BASELINE_PYTHON, read_texts, time_command

QUOTE_LAKE_SCRIPT = """
from quote_lake.sources.news.extraction.article import extract_article
def extract(text):
    return extract_article(text).quotes
"""
BASELINE_SCRIPT = """
import spacy, textacy.extract
nlp = spacy.load("en_core_web_sm")
def extract(text):
    try:
        return list(textacy.extract.triples.direct_quotations(nlp(text)))
    except ValueError:  # textacy rejects a text with an odd number of quotation marks.
        return []
"""
TIMING_SCRIPT = """
import pathlib, sys, time
extract('"We are ready for the vote," Ann Example said on Monday. She is the chair of the committee.')
texts = [file.read_text(encoding="utf-8") for file in pathlib.Path(sys.argv[1]).glob("*.txt")]
started = time.process_time()
for text in texts:
    extract(text)
print(time.process_time() - started)
"""

if __name__ == "__main__":
    word_count = sum(len(text.split()) for text in read_texts(sys.argv[1]))
    implementations = ((sys.executable, QUOTE_LAKE_SCRIPT), (BASELINE_PYTHON, BASELINE_SCRIPT))
    quote_lake_rate, baseline_rate = (
        word_count / float(time_command(python, "-c", script + TIMING_SCRIPT, sys.argv[1]).output)
        for python, script in implementations
    )
    print(
        f"{word_count:,} words, per CPU second: quote-lake {quote_lake_rate:,.0f}; "
        f"textacy {baseline_rate:,.0f}; {quote_lake_rate / baseline_rate:.1f}x"
    )
