"""The schema of classifier input rows: a quote, a target and the speaker's attributes."""

import polars as pl

from quote_lake.core.hashing import compute_content_id

EXAMPLE_SCHEMA: dict[str, type[pl.DataType]] = {
    "quote_id": pl.String,
    "text": pl.String,
    "target": pl.String,
    "scope": pl.String,  # Selects the model's head for the row.
    "language": pl.String,
    "source": pl.String,
    "party": pl.String,
    "speaker": pl.String,
    "gender": pl.String,
    "axis": pl.String,
    "story": pl.String,  # The article in all its versions, the sitting, the document, or a label file's group.
    "assembly": pl.String,
    "label": pl.String,
    "origin": pl.String,
    "weight": pl.Float64,
}
SPEAKER_COLUMNS = ("party", "speaker", "gender", "axis")


def conform_to_schema(rows: pl.DataFrame) -> pl.DataFrame:
    """Return `rows` with every column of `EXAMPLE_SCHEMA`, cast and with defaults. Other columns are kept."""
    if "scope" not in rows.columns and "target" in rows.columns:
        rows = rows.with_columns(scope="target")
    if "quote_id" not in rows.columns:
        rows = rows.with_columns(
            quote_id=pl.Series([compute_content_id(text) for text in rows["text"]], dtype=pl.String)
        )
    rows = rows.with_columns(
        (pl.col(name) if name in rows.columns else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in EXAMPLE_SCHEMA.items()
    )
    return rows.with_columns(
        pl.col("scope").fill_null(""), pl.col("origin").fill_null("bundled"), pl.col("weight").fill_null(1.0)
    )


def clear_columns(rows: pl.DataFrame, columns: tuple[str, ...]) -> pl.DataFrame:
    return rows.with_columns(pl.lit(None, pl.String).alias(name) for name in columns)
