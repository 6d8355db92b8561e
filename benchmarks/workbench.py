"""Time the workbench's pages on a million synthetic quotes: python benchmarks/workbench.py LAKE

LAKE is any published lake, such as the demo's. It provides the table schemas and is not modified.
"""

import shutil
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

import duckdb

from quote_lake.core.labels import EMOTIONS
from quote_lake.storage.lake import DUCKDB_OFFLINE_CONFIG, Lake
from quote_lake.workbench.app import create_app

QUOTE_COUNT = 1_000_000
POPULATE_SQL = f"""
set enable_progress_bar = false;
create temp macro id(kind, n) as left(md5(kind || n), 20);
create temp table lexicon as select list(left(md5(n::text), 2 + n % 8)) as words from range(20000) t(n);
create temp table synthetic as
select n, id('q', n) as quote_id, id('d', n // 10) as document_id, id('s', hash(n) % 20000) as speaker_id,
    array_to_string([words[1 + (20000 * pow(hash(n, k) % 10000 / 10000, 3))::int] for k in range(30)], ' ') as text
from range({QUOTE_COUNT}) t(n), lexicon;
insert into quotes by name
select quote_id, document_id, text, speaker_id, 'Speaker ' || speaker_id as speaker_name, 'news' as source,
    0 as char_start, length(text) as char_end, 'Party ' || hash(speaker_id) % 9 as party, 'da' as language,
    date '2010-01-01' + (hash(document_id) % 5000)::int as said_on, false as is_off_topic, false as is_chair
from synthetic;
insert into documents by name
select document_id, string_agg(text, chr(10)) as text, left(min(text), 60) as title, 'news' as source,
    (select min(file_id) from files) as file_id
from synthetic group by document_id;
insert into speakers by name select distinct speaker_id, 'Speaker ' || speaker_id as name from synthetic;
insert into quote_topics by name select quote_id, 'immigration' as topic from synthetic where n % 3 = 0;
insert into predictions by name
select quote_id, 'stance' as task, 'national_policy' as target, ['for', 'against', 'neutral'][1 + n % 5 // 2] as label,
    random() as probability, true as is_validated
from synthetic where n % 3 = 0;
insert into stance_predictions by name select *, label as text_only_label from predictions where model is null;
""" + "".join(
    f"""insert into predictions by name
    select quote_id, '{task}' as task, {target} as target, 'present' as label, random() as probability
    from synthetic;"""
    for task, target in [(task, "null") for task in ("polarity", "role", "employer")]
    + [("emotion", f"'{emotion}'") for emotion in EMOTIONS]
)


def main(home: str, directory: str) -> None:
    lake = Lake.from_home(directory).create_directories()
    if not lake.published_file.exists():
        shutil.copyfile(Lake.from_home(home).published_file, lake.published_file)
        with duckdb.connect(lake.published_file, config={**DUCKDB_OFFLINE_CONFIG}) as db:
            db.execute(POPULATE_SQL + "delete from model_scores")
    with lake.connect() as db:
        (quote_id, speaker_id, text) = db.sql(
            f"select quote_id, speaker_id, text from quotes offset {QUOTE_COUNT - 1}"
        ).fetchall()[0]
    app = create_app(lake)
    client = app.test_client()
    client.post("/name", query_string={"token": app.config["ACCESS_TOKEN"]}, data={"name": "benchmark"})
    started = time.process_time()
    app.extensions["app_state"].prefetch_queues()
    print(f"Opening a new snapshot, in the background: {time.process_time() - started:.1f} CPU s")
    pages = {
        "Explore, no filter": "/",
        "Explore, a common word": "/?words=cf",
        "Explore, two rare words": f"/?words={'+'.join(sorted(text.split(), key=len)[-2:])}",
        "Explore, every filter": "/?words=cf&speaker=1&party=Party+1&topic=immigration"
        "&target=national_policy&stance=for&since=2012-01-01",
        "A quote": f"/quotes/{quote_id}",
        "A speaker": f"/speakers/{speaker_id}",
        "Select, finding a document": "/select?title=abc",
        "Label, the tasks": "/label",
        "Label, most informative": "/label/polarity/informative",
        "Label, audit": "/label/stance/audit?target=national_policy",
        "Label, audit of a source": "/label/stance/audit?target=national_policy&source=news",
    }
    print(f"{'':30}CPU ms: first  median of the next 5")
    for name, url in pages.items():
        durations_ms = []
        for _ in range(6):
            started = time.process_time()
            assert client.get(url).status_code == 200
            durations_ms.append(1000 * (time.process_time() - started))
        print(f"{name:30}{durations_ms[0]:13.0f}{median(durations_ms[1:]):8.0f}")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary_directory:
        main(sys.argv[1], temporary_directory)
