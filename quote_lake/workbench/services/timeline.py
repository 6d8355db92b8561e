"""A speaker's stance over time."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from quote_lake.workbench.services.snapshot import SnapshotReader

MAX_MONTHS = 36
STANCES_BY_MONTH_SQL = """
select target, year(said_on) * 12 + month(said_on) - 1 as month, stance, count(*) as quote_count
from (
    select said_on, unnest(targets) as target, unnest(stances) as stance
    from listing where speaker_id = $id and said_on is not null and not is_off_topic
)
group by all
"""


@dataclass(frozen=True)
class StanceTimeline:
    target: str
    periods: dict[str, Counter[str]]
    """The quote count per stance, for every month or year from the first to the last."""

    @property
    def max_quote_count(self) -> int:
        return max(stances.total() for stances in self.periods.values())


def build_stance_timelines(snapshot: SnapshotReader, speaker_id: str) -> list[StanceTimeline]:
    """Return one timeline per configured target, and one for all other targets together."""
    targets = {row.target for row in snapshot.fetch_rows("select target from targets")}
    rows_by_target = defaultdict(list)
    for row in snapshot.fetch_rows(STANCES_BY_MONTH_SQL, id=speaker_id):
        rows_by_target[row.target if row.target in targets else "bills and other targets"].append(row)
    timelines = []
    for target, rows in sorted(rows_by_target.items()):
        months = range(min(row.month for row in rows), max(row.month for row in rows) + 1)
        period_names = {
            month: f"{month // 12}" if len(months) > MAX_MONTHS else f"{month // 12}-{month % 12 + 1:02}"
            for month in months
        }
        periods: dict[str, Counter[str]] = {name: Counter() for name in period_names.values()}
        for row in rows:
            periods[period_names[row.month]][row.stance] += row.quote_count
        timelines.append(StanceTimeline(target, periods))
    return timelines
