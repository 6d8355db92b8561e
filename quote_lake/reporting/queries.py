"""Query the published views for the report's panels. Sources and countries are never aggregated together."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl
from duckdb import DuckDBPyConnection
from markupsafe import Markup

from quote_lake.reporting import charts

MAX_PANELS_PER_SECTION = 6
MAX_CHART_ROWS = 16
MAX_TONE_POINTS = 900
SOURCE_DISPLAY_NAMES = {"news": "News", "minutes": "Minutes", "wob": "Wob", "labels": "Label files"}
SPEAKER_TYPE_DISPLAY_NAMES = {"politician": "politicians", "other": "others"}


@dataclass(frozen=True)
class ReportPanel:
    title: str
    caption: str
    chart: Markup


@dataclass(frozen=True)
class ModelReportPanel:
    panel: ReportPanel
    labels: list[str]
    confusion: list[list[int]]
    """The champion's confusion matrix: one row per true label and one column per predicted label."""


def build_seat_panels(db: DuckDBPyConnection) -> Iterator[ReportPanel]:
    rows = db.sql("from overall_representativity where dimension = 'party'").pl()
    for group in _select_largest_groups(
        rows, ["source", "country"], pl.col("quotes").filter(pl.col("value") != "unknown").sum()
    ):
        known_rows = group.filter(pl.col("value") != "unknown")
        is_compared = _has_seat_coverage(known_rows)
        known_rows = (
            known_rows if is_compared else known_rows.filter(pl.col("quotes") > 0).with_columns(seat_share=None)
        )
        parties = known_rows.select(
            "seat_share", party="value", quote_share="compared_share" if is_compared else "quote_share"
        )
        parties = parties.sort("quote_share", "seat_share", "party", descending=[True, True, False])
        quote_count = int(known_rows["compared_quotes" if is_compared else "quotes"].sum())
        caption = f"{quote_count:,} quotes with a known party"
        caption += ", compared with the seats on their dates." if is_compared else ". No seat data covers their dates."
        if excluded_count := int(group["quotes"].sum()) - quote_count:
            caption += f" {excluded_count:,} other quotes are excluded from the shares."
        yield ReportPanel(
            _format_group_title(group),
            caption + _format_truncation_note(parties),
            charts.plot_quote_and_seat_shares(parties.head(MAX_CHART_ROWS)),
        )


def build_composition_panels(db: DuckDBPyConnection) -> Iterator[ReportPanel]:
    for dimension, title, colours in (
        ("gender", "Gender", charts.GENDER_COLOURS),
        ("axis", "Left and right", charts.AXIS_COLOURS),
    ):
        rows = db.sql("from overall_representativity where dimension = ?", params=[dimension]).pl()
        bars = []
        for group in rows.partition_by("source", "country", "speaker_type"):
            known_rows = group.filter(pl.col("value") != "unknown")
            if not (count := known_rows["quotes"].sum()):
                continue
            note = f"{count:,} quotes, and {group['quotes'].sum() - count:,} unknown"
            name = f"{_format_group_title(group)}: {SPEAKER_TYPE_DISPLAY_NAMES[group['speaker_type'][0]]}"
            bars.append(
                {"name": name, "note": note, "size": count} | dict(known_rows.select("value", "quote_share").rows())
            )
            if _has_seat_coverage(known_rows):
                note = f"on the dates of {known_rows['compared_quotes'].sum():,} of them"
                bars.append(
                    {"name": "the chamber", "note": note} | dict(known_rows.select("value", "seat_share").rows())
                )
        if bars:
            groups = pl.DataFrame(
                bars, {"name": pl.String, "note": pl.String, "size": pl.Int64} | dict.fromkeys(colours, pl.Float64)
            )
            yield ReportPanel(
                title, "Shares of the quotes for which it is known.", charts.plot_composition(groups, colours)
            )


def build_stance_panels(db: DuckDBPyConnection) -> Iterator[ReportPanel]:
    """Yield panels for the declared targets, and for other non-bill targets with at least 30 quotes."""
    shares = db.sql("from stance_shares where bill_id is null and grouped_by in ('party', 'quarter')").pl()
    declared_targets = db.sql("select target from targets").pl()["target"].to_list()
    is_party_row = pl.col("grouped_by") == "party"
    size = pl.col("quotes").filter(is_party_row).sum()
    shares = shares.filter(pl.col("target").is_in(declared_targets) | (size.over("source", "country", "target") >= 30))
    for group in _select_largest_groups(shares, ["source", "country", "target"], size):
        title = f"{_format_group_title(group)}: {group['target'][0] or 'no target'}"
        label_meanings = f"For: {group['for_means'][0]}. Against: {group['against_means'][0]}.".replace("..", ".")
        parties = _pivot_party_shares(group.filter(is_party_row))
        yield ReportPanel(
            title,
            label_meanings + _format_truncation_note(parties),
            charts.plot_stance_by_party(parties.head(MAX_CHART_ROWS).sort("for", "name", descending=True)),
        )
        # A mistyped year, or 9999 as a null date, would compress or overflow the time axis.
        quarters = group.filter(~is_party_row, pl.col("quarter").dt.year().is_between(1800, 2200))
        quarters = quarters.drop_nulls("share").sort("quarter")
        if quarters["quarter"].n_unique() > 1:
            quarter_totals = quarters.filter(label="for")
            labelled, predicted = quarter_totals["labelled"], quarter_totals["predicted"]
            methods = " or ".join(sorted(set(quarter_totals["method"])))
            caption = (
                f"All speakers, by quarter: {labelled.sum():,} labelled and {predicted.sum():,} predicted quotes, "
                f"as few as {(labelled + predicted).min()!s} in a quarter. "
                f"Method: {methods.replace('powered', 'powered (with its interval)')}."
            )
            yield ReportPanel(f"{title}, over time", caption, charts.plot_stance_over_time(quarters))


def build_tone_panels(db: DuckDBPyConnection) -> Iterator[ReportPanel]:
    if len(sample := db.sql(f"select cluster, features from tones order by quote_id limit {MAX_TONE_POINTS}").pl()):
        clusters = db.sql("from tone_clusters order by cluster").pl()
        caption = (
            f"k-means on three polarity probabilities and the dominant emotion. Left: {len(sample):,} of the quotes. "
            "Right: each cluster's mean, from 0 in the middle to 1 at the rim. Tones are predicted unless labelled."
        )
        yield ReportPanel("News quotes by tone", caption, charts.plot_tone_clusters(clusters, sample))


def build_model_panels(db: DuckDBPyConnection) -> Iterator[ModelReportPanel]:
    scores = db.sql(
        """select *, concat_ws(', ', format('{:.3f}', macro_f1), if(is_baseline, 'baseline', null),
            if(is_champion, 'champion', if(is_text_only_champion, 'text-only champion', null))) as note
        from model_scores order by task <> 'stance', task, language, macro_f1 desc, model"""
    ).pl()
    for group in scores.partition_by("task", "language"):
        champion = group.sort("is_champion", descending=True, maintain_order=True).row(0, named=True)
        sql = "select label, predicted, quotes from confusion_matrices where mlflow_run_id = ?"
        cells = {
            (label, predicted): count
            for label, predicted, count in db.execute(sql, [champion["mlflow_run_id"]]).fetchall()
        }
        labels = sorted({label for pair in cells for label in pair})
        caption = f"Macro-F1 and its 95% interval on {champion['examples']:,} examples, in grouped folds."
        if not champion["is_validated"]:
            caption += " Unvalidated: these scores were not measured against human labels."
        panel = ReportPanel(f"{champion['task']} ({champion['language']})", caption, charts.plot_model_scores(group))
        yield ModelReportPanel(
            panel, labels, [[cells.get((label, predicted), 0) for predicted in labels] for label in labels]
        )


def _has_seat_coverage(known_rows: pl.DataFrame) -> bool:
    """Return True if seat data exists for at least 30 of the quotes in `known_rows`, or for half of them."""
    return bool(known_rows["compared_quotes"].sum() >= min(30, known_rows["quotes"].sum() / 2))


def _pivot_party_shares(shares: pl.DataFrame) -> pl.DataFrame:
    """Pivot `shares` to one row per party, sorted by descending quote count."""

    def select_share(label: str, column: str = "share") -> pl.Expr:
        return pl.col(column).filter(label=label).first().alias(column.replace("share", label))

    interval_bounds = [
        select_share(label, f"share_{bound}") for label in ("for", "against") for bound in ("low", "high")
    ]
    note = pl.format("{} labelled, {} predicted; {}", "labelled", "predicted", "method").first()
    bars = shares.group_by(name="party").agg(
        *map(select_share, charts.STANCE_COLOURS), *interval_bounds, note=note, size=pl.sum("quotes")
    )
    return bars.sort("size", "name", descending=True)


def _select_largest_groups(rows: pl.DataFrame, keys: list[str], size: pl.Expr) -> list[pl.DataFrame]:
    rows = rows.with_columns(size=size.over(keys)).filter(pl.col("size") > 0)
    return rows.sort(-pl.col("size"), *keys, maintain_order=True).partition_by(keys)[:MAX_PANELS_PER_SECTION]


def _format_group_title(group: pl.DataFrame) -> str:
    return ", ".join(filter(None, (SOURCE_DISPLAY_NAMES[group["source"][0]], group["country"][0])))


def _format_truncation_note(rows: pl.DataFrame) -> str:
    return f" The {MAX_CHART_ROWS} most quoted of {len(rows)} parties are shown." if len(rows) > MAX_CHART_ROWS else ""
