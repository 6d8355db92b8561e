"""Export debate speeches as a stance data set in the NTCIR-17 PoliInfo4 format."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, fields, replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from quote_lake.core.errors import LakeError
from quote_lake.core.hashing import compute_content_id
from quote_lake.languages.loader import load_language_data
from quote_lake.reporting.csv_output import write_csv
from quote_lake.sources.minutes.extraction import masking
from quote_lake.sources.minutes.extraction.patterns import load_pattern_set

DEBATE_SPEECHES_SQL = """
    select quote_id, coalesce(assembly, ''), coalesce(meeting, ''), coalesce(said_on::text, ''),
        coalesce(speaker_name, ''), text, coalesce(target, agenda_item, ''), label
    from debate_speeches
    where language = ?
    order by assembly, said_on, quote_id, target
"""


@dataclass(frozen=True, slots=True)
class MaskedStanceRow:
    id: str
    prefecture: str
    assembly: str
    meeting: str
    date: str
    speaker: str
    utterance: str
    target: str
    stance: str


def build_stance_rows(
    db: DuckDBPyConnection, language: str, as_published: bool, is_masked: bool
) -> Iterator[MaskedStanceRow]:
    label_names = load_language_data("masking")[language]["labels"]
    mask = masking.mask_as_published if as_published else masking.mask_stance_words
    speeches = db.execute(DEBATE_SPEECHES_SQL, [language]).fetchall()
    for quote_id, assembly, meeting, day, speaker, text, target, label in speeches:
        if stance := label_names.get(masking.infer_published_stance(text, language) if as_published else label):
            prefecture_match = load_pattern_set("minutes", language).prefecture.match(assembly)
            utterance = mask(text, language) if is_masked else text
            prefecture = prefecture_match[0] if prefecture_match else ""
            yield MaskedStanceRow(
                compute_content_id(quote_id, target),
                prefecture,
                assembly,
                meeting,
                day,
                speaker,
                utterance,
                target,
                stance,
            )


def split_train_test(
    speeches: Sequence[MaskedStanceRow], group_by: str, test_share: float
) -> tuple[list[MaskedStanceRow], list[MaskedStanceRow]]:
    """Split `speeches` into train and test sets without splitting a sitting or assembly (`group_by`).

    Groups are visited in hash order, and one joins the test set if that brings its size closer to `test_share`.
    """

    def compute_group_id(row: MaskedStanceRow) -> str:
        return (
            compute_content_id(row.assembly, row.date or row.meeting)
            if group_by == "sitting"
            else compute_content_id(row.assembly)
        )

    group_sizes = Counter(map(compute_group_id, speeches))
    if test_share and len(group_sizes) < 2:
        raise LakeError(f"The speeches are all from one {group_by}, so they cannot be split by it. Use --test-share 0.")
    target_size = test_share * len(speeches)
    test_groups: Counter[str] = Counter()
    for group_id in sorted(group_sizes):
        if (
            abs(test_groups.total() + group_sizes[group_id] - target_size) < abs(test_groups.total() - target_size)
            and len(test_groups) < len(group_sizes) - 1
        ):
            test_groups[group_id] = group_sizes[group_id]
    if test_share and not test_groups:
        test_groups[min(sorted(group_sizes), key=group_sizes.__getitem__)] = 1
    return [row for row in speeches if compute_group_id(row) not in test_groups], [
        row for row in speeches if compute_group_id(row) in test_groups
    ]


def write_stance_dataset(
    output_directory: Path, train: Sequence[MaskedStanceRow], test: Sequence[MaskedStanceRow]
) -> None:
    """Write train.csv, test.csv and gold.csv. As in the shared task, gold.csv has the labels that test.csv omits."""
    output_directory.mkdir(parents=True, exist_ok=True)
    for name, rows in {"train": train, "test": [replace(row, stance="") for row in test], "gold": test}.items():
        with (output_directory / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            write_csv(file, [field.name for field in fields(MaskedStanceRow)], map(astuple, rows))
