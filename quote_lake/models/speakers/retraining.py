"""Retraining of the speaker ranker on a lake's corrections, and its comparison with the shipped weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from quote_lake.models.speakers.fitting import RankingExample, build_examples, fit_weights, is_same_name
from quote_lake.sources.news.extraction.lexicon import load_news_lexicon
from quote_lake.sources.news.extraction.quotes import ParsedArticle, attribute_speech, parse_article
from quote_lake.sources.news.extraction.ranker import FeatureWeights, load_default_weights
from quote_lake.warehouse.database import Warehouse

FOLD_COUNT = 3
BOOTSTRAP_SAMPLE_COUNT = 1000
WRONG_SPEAKER_COST = 2
"""The cost of a wrong name, relative to a missing one."""

CORRECTED_ARTICLES_SQL = """
select d.text, d.language, list((q.char_start, c.name)), list(q.quote_id)
from stage.speaker_corrections c
join stage.quotes q using (quote_id)
join read.documents d using (reading_id, document_id)
where q.source = 'news'
group by document_id, d.text, d.language
order by document_id
"""


@dataclass(frozen=True)
class CorrectedArticle:
    parsed: ParsedArticle
    speaker_names: Mapping[int, str | None]
    """The right speaker by quote index. A name that the user left alone counts as right; a missing one is unknown."""
    corrected_quote_ids: Sequence[str]

    def build_examples(self) -> list[RankingExample]:
        names = [self.speaker_names.get(index) for index in range(self.parsed.quote_count)]
        return list(build_examples(self.parsed, names, self.speaker_names))

    def count_errors(self, weights: FeatureWeights) -> tuple[int, int]:
        """Return the number of labelled quotes to which `weights` give a wrong name, and no name where one is known."""
        names = [quote.speaker_name for quote in attribute_speech(self.parsed, weights).quotes]
        errors = [names[index] for index, name in self.speaker_names.items() if not is_same_name(names[index], name)]
        return len(errors) - errors.count(None), errors.count(None)


@dataclass(frozen=True)
class RetrainingResult:
    weights: FeatureWeights
    metrics: Mapping[str, float]
    """The shares of wrong and missing speakers with the shipped weights, and cross-validated with retrained ones."""
    win_rate: float
    """The share of paired resamples of the articles in which retraining has the lower cost."""


def load_corrected_articles(warehouse: Warehouse) -> list[CorrectedArticle]:
    articles = []
    for text, language, corrections, quote_ids in warehouse.fetch_rows(CORRECTED_ARTICLES_SQL):
        if lexicon := load_news_lexicon(language):
            parsed, names_by_offset = parse_article(text, lexicon), dict(corrections)
            speaker_names = {
                index: names_by_offset.get(quote.char_start, quote.speaker_name)
                for index, quote in enumerate(attribute_speech(parsed, load_default_weights()).quotes)
                if quote.char_start in names_by_offset or quote.speaker_name
            }
            if speaker_names:
                articles.append(CorrectedArticle(parsed, speaker_names, quote_ids))
    return articles


def retrain_ranker(articles: Sequence[CorrectedArticle]) -> RetrainingResult:
    """Fit weights near the shipped ones to `articles`, of which there must be at least `FOLD_COUNT`."""
    shipped_weights, examples = load_default_weights(), [article.build_examples() for article in articles]

    def fit_without_fold(fold: int | None) -> FeatureWeights:
        kept = (items for index, items in enumerate(examples) if index % FOLD_COUNT != fold)
        return fit_weights([example for items in kept for example in items], shipped_weights)

    fold_weights = [fit_without_fold(fold) for fold in range(FOLD_COUNT)]
    errors = {
        "shipped": np.array([article.count_errors(shipped_weights) for article in articles]),
        "retrained": np.array([item.count_errors(fold_weights[i % FOLD_COUNT]) for i, item in enumerate(articles)]),
    }
    quote_count = sum(len(article.speaker_names) for article in articles)
    metrics = {
        f"{name}_{kind}": float(count / quote_count)
        for name, counts in errors.items()
        for kind, count in zip(("wrong", "missing"), counts.sum(0), strict=True)
    }
    savings = (errors["shipped"] - errors["retrained"]) @ (WRONG_SPEAKER_COST, 1)
    samples = np.random.default_rng(0).choice(savings, (BOOTSTRAP_SAMPLE_COUNT, len(savings)))
    return RetrainingResult(
        fit_without_fold(None), metrics | {"quotes": quote_count}, float(np.mean(samples.sum(1) > 0))
    )
