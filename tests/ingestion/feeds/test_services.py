"""The parliaments and Wikidata, against servers on loopback that follow their documented paging and formats."""

import json
import os
import re
from datetime import date, datetime, timedelta
from threading import Event, Thread
from uuid import UUID

import pytest
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer

from quote_lake.formats.file import File
from quote_lake.schemas.feeds import Fetch
from quote_lake.sources.registry import parse_file
from quote_lake.storage.feeds import FeedStore
from quote_lake.storage.ledger import Ledger
from tests.support.feed_server import Reply, fetch_feed, list_fetched_files, list_fetched_names
from tests.support.parliament_files import FOLKETING_TEMPLATE, render_folketing_speech
from tests.support.warehouse import open_warehouse


class FolketingServer:
    def __init__(self, directory, port):
        self.directory, self.url = directory, f"ftp://127.0.0.1:{port}/samling"

    def write_report(self, number, text, modified_on, held_on="2021-03-04", attributes=""):
        speech = render_folketing_speech("Karen Holm", "S", "medlem", "Karen Holm (S):", text)
        content = FOLKETING_TEMPLATE.format(attributes=attributes, speeches=speech).replace("2021-03-04", held_on)
        path = self.directory / "20201" / f"20201_M{number}_helemoedet.xml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(content.replace(">7<", f">{number}<"), encoding="utf-8")
        os.utime(path, (0, datetime.fromisoformat(f"{modified_on}T12:00Z").timestamp()))
        return path


@pytest.fixture
def folketing(tmp_path):
    (directory := tmp_path / "ftp" / "samling").mkdir(parents=True)
    authorizer, is_stopped = DummyAuthorizer(), Event()
    authorizer.add_anonymous(str(directory.parent))
    server = FTPServer(("127.0.0.1", 0), type("Handler", (FTPHandler,), {"authorizer": authorizer}), IOLoop())

    def serve_requests():
        while not is_stopped.is_set():
            server.ioloop.loop(0.02, blocking=False)
        server.close_all()

    (thread := Thread(target=serve_requests)).start()
    yield FolketingServer(directory, server.address[1])
    is_stopped.set()
    thread.join()


def fetch_published_quotes(lake, home):
    """Return the quotes that the warehouse publishes for the files that were fetched into `lake`."""
    files = {}
    for _, path, content in list_fetched_files(lake):
        files.setdefault(path, []).append(content.decode())
    with open_warehouse(home, files) as warehouse:
        return warehouse.fetch_rows(
            "select text from read.quotes semi join stage.documents using (reading_id, document_id)"
        )


def test_a_final_folketing_report_replaces_the_provisional_one(lake, folketing, tmp_path):
    folketing.write_report(1, "Foreløbige ord.", "2021-03-05", attributes=' edixistatus="Foreløbig"')
    for _ in range(2):
        assert fetch_feed(lake, "folketing", folketing.url, since="2021-03-01").problem is None
    folketing.write_report(1, "Endelige ord.", "2021-04-01")
    fetch_feed(lake, "folketing", folketing.url, since="2021-03-01")
    assert [url for url, _, _ in list_fetched_files(lake)] == [f"{folketing.url}/20201/20201_M1_helemoedet.xml"] * 2
    assert fetch_published_quotes(lake, tmp_path / "published") == [("Endelige ord.",)]


def test_since_selects_folketing_reports_by_the_day_of_the_sitting(lake, folketing):
    for number, held_on, modified_on in [(1, "01-05", "01-06"), (2, "02-05", "03-06"), (3, "03-05", "03-06")]:
        folketing.write_report(number, "Ord.", f"2021-{modified_on}", f"2021-{held_on}")
    assert fetch_feed(lake, "folketing", folketing.url, since="2021-03-01").queued_count == 0
    assert list_fetched_names(lake) == ["20201_M3_helemoedet.xml"]
    fetch_feed(lake, "folketing", folketing.url, since="2021-01-01")
    assert len(list_fetched_names(lake)) == 3


def test_a_forgotten_sitting_does_not_return_as_a_later_version(lake, folketing):
    folketing.write_report(1, "Foreløbige ord.", "2021-03-05")
    fetch_feed(lake, "folketing", folketing.url, since="2021-03-01")
    with Ledger.open(lake) as ledger:
        FeedStore(ledger).forget_files(arrival.file_id for arrival in ledger.get_arrivals())
    folketing.write_report(1, "Endelige ord.", "2021-04-01")
    assert fetch_feed(lake, "folketing", folketing.url, since="2021-01-01").queued_count == 0
    assert list_fetched_files(lake) == []


def test_an_empty_missing_oversized_or_truncated_folketing_file_is_a_warning(lake, folketing):
    assert fetch_feed(lake, "folketing", folketing.url).problem == "the directory has no sessions"
    assert fetch_feed(lake, "folketing", f"{folketing.url}/missing").problem.startswith("FTP: 550")
    folketing.write_report(1, "x" * 2**20, "2021-03-05")
    folketing.write_report(2, "Ord.", "2021-03-05").write_text("<Dokument>")
    folketing.write_report(3, "Ord.", "2021-03-05")
    problem = fetch_feed(lake, "folketing", folketing.url, since="2021-03-01", max_megabytes=1).problem
    assert "larger than max_megabytes = 1" in problem and "not well-formed XML" in problem
    assert list_fetched_names(lake) == ["20201_M3_helemoedet.xml"]


def test_an_ftp_server_that_never_answers_times_out(lake, server):
    status = fetch_feed(lake, "folketing", f"ftp://127.0.0.1:{server.server_port}/samling", timeout=0.2)
    assert "timed out" in status.problem


def add_report(server, reports, meeting_number, kind, status, text="", held_on="2024-03-05"):
    """Publish a Verslag, one second after the previous one."""
    report_id, meeting_id = UUID(int=1000 + len(reports)), UUID(int=meeting_number)
    time = (datetime(2024, 3, 6) + timedelta(seconds=len(reports))).isoformat()
    reports.append(
        {"Id": str(report_id), "Soort": kind, "Status": status, "Verwijderd": False}
        | {"GewijzigdOp": f"{time}.9966646+02:00", "ApiGewijzigdOp": f"{time}.060681Z"}
        | {"Vergadering": {"Id": str(meeting_id), "Datum": f"{held_on}T00:00:00+01:00"}}
    )
    server.routes[f"/Verslag({report_id})/resource"] = (
        f'<vlosCoreDocument xmlns="http://www.tweedekamer.nl/ggm/vergaderverslag/v1.0" soort="{kind}" '
        f'status="{status}" Timestamp="{time}"><vergadering objectid="{meeting_id}" soort="Plenair">'
        f"<titel>{meeting_number}e vergadering</titel><vergaderjaar>2023-2024</vergaderjaar>"
        f"<vergaderingnummer>{meeting_number}</vergaderingnummer><datum>{held_on}T00:00:00</datum><activiteit>"
        "<woordvoerder><spreker><fractie>VVD</fractie><voornaam>Anna</voornaam><achternaam>Visser</achternaam>"
        f"</spreker><tekst><alinea><alineaitem>{text}</alineaitem></alinea></tekst></woordvoerder>"
        "</activiteit></vergadering></vlosCoreDocument>"
    )


@pytest.fixture
def reports(server):
    """Return the Verslag entities of `server`, which pages by 250."""

    def list_reports(request):
        assert (request.query["$orderby"], request.query["$expand"]) == ("ApiGewijzigdOp,Id", "Vergadering")
        start = re.fullmatch(r"Verwijderd eq false and ApiGewijzigdOp ge (\S+)Z", request.query["$filter"])[1]
        matches = [report for report in reports if report["ApiGewijzigdOp"] >= start]
        end = int(request.query.get("$skip", 0)) + 250
        query = "&".join(f"{name}={value}" for name, value in (request.query | {"$skip": end}).items())
        next_link = {"@odata.nextLink": f"{server.url}/Verslag?{query}"} if end < len(matches) else {}
        return json.dumps({"value": matches[end - 250 : end]} | next_link)

    reports = []
    server.routes["/Verslag"] = list_reports
    return reports


def test_only_the_best_report_of_each_tweede_kamer_sitting_is_fetched(lake, server, reports, tmp_path):
    for index in range(260):
        add_report(server, reports, 1, "Tussenpublicatie", "Ongecorrigeerd", f"Versie {index}.")
    add_report(server, reports, 2, "Voorpublicatie", "Casco")
    add_report(server, reports, 3, "Eindpublicatie", "Gecorrigeerd", held_on="2024-02-01")
    assert fetch_feed(lake, "tweede_kamer", server.url, since="2024-03-01").problem is None
    assert server.pop_requested_paths() == ["/Verslag", "/Verslag", f"/Verslag({reports[259]['Id']})/resource"]
    add_report(server, reports, 1, "Eindpublicatie", "Gecorrigeerd", "Definitief.")
    add_report(server, reports, 1, "Tussenpublicatie", "Ongecorrigeerd", "Te laat.")
    fetch_feed(lake, "tweede_kamer", server.url, since="2024-03-01")
    assert server.pop_requested_paths() == ["/Verslag", f"/Verslag({reports[262]['Id']})/resource"]
    assert fetch_published_quotes(lake, tmp_path / "published") == [("Definitief.",)]


def build_meeting(issue_id, day, image_kind="会議録"):
    speech = {
        "speechID": f"{issue_id}_001",
        "speechOrder": 1,
        "speaker": "山田太郎",
        "speech": "○山田委員　質問します。",
    }
    meeting = {"session": 213, "nameOfHouse": "衆議院", "nameOfMeeting": "予算委員会", "issue": "第1号"}
    return meeting | {"issueID": issue_id, "imageKind": image_kind, "date": str(day), "speechRecord": [speech]}


@pytest.fixture
def meetings(server):
    """Return the Diet's records on `server`, which returns at most 100 in a list and 10 with their text."""

    def search_meetings(request):
        query = request.query
        start, count = int(query.get("startRecord", 1)), int(query.get("maximumRecords", 3))
        if count > (100 if request.path == "/meeting_list" else 10) or query["recordPacking"] != "json":
            return Reply(status=400)
        matches = [
            meeting
            for meeting in meetings
            if query.get("from", "") <= meeting["date"] <= query.get("until", "9")
            and query.get("issueID", meeting["issueID"]) == meeting["issueID"]
        ]
        page = {"meetingRecord": matches[start - 1 : start - 1 + count]} if matches else {}
        next_position = start + count if start + count <= len(matches) else None
        return json.dumps({"numberOfRecords": len(matches), "nextRecordPosition": next_position} | page)

    meetings = []
    server.routes |= {"/meeting_list": search_meetings, "/meeting": search_meetings}
    return meetings


def test_the_diet_is_paged_and_a_record_that_appears_late_is_fetched(lake, server, meetings):
    today = date.today()
    meetings += [build_meeting(f"index{index}", today, "索引") for index in range(100)]
    meetings += [build_meeting("new", today), build_meeting("old", today - timedelta(400))]
    meetings.append(build_meeting("earlier", today - timedelta(401)))
    assert fetch_feed(lake, "diet", server.url, since=today - timedelta(400)).problem is None
    assert [request.query["issueID"] for request in server.requests if request.path == "/meeting"] == ["new", "old"]
    server.pop_requested_paths()
    meetings.append(build_meeting("late", today - timedelta(60)))
    fetch_feed(lake, "diet", server.url, since=today - timedelta(400))
    assert server.pop_requested_paths() == ["/meeting_list"] * 3 + ["/meeting"]
    _, path, content = list_fetched_files(lake)[-1]
    assert path == f"minutes/feeds/diet/{today - timedelta(60)}_late.json"
    (document,) = parse_file(File("minutes", ".json", content)).documents
    assert [quote.text for quote in document.quotes] == ["質問します。"]


@pytest.mark.parametrize(
    ("kind", "path", "body", "message"),
    [
        ("diet", "/meeting_list", '{"message": "busy"}', "numberOfRecords Field required"),
        ("diet", "/meeting_list", '{"numberOfRecords": 5, "nextRecordPosition": 1}', "does not follow"),
        ("tweede_kamer", "/Verslag", "<html>", "malformed response"),
        ("tweede_kamer", "/Verslag", '{"value": [], "@odata.nextLink": "Verslag"}', "already read"),
        ("wikidata", "/", '{"results": {"bindings": []}}', "no members of Folketinget"),
        ("wikidata", "/", '{"results": {"bindings": [{"per', "malformed response"),
    ],
)
def test_a_malformed_response_of_a_service_is_a_warning(lake, server, kind, path, body, message):
    server.routes[path] = body
    assert message in fetch_feed(lake, kind, server.url).problem
    assert list_fetched_files(lake) == []


def build_binding(number, name, start="", end="", **values):
    days = {"start": start and f"{start}T00:00:00Z", "end": end and f"{end}T00:00:00Z"}
    values |= {"person": f"http://www.wikidata.org/entity/Q{number}", "personLabel": name} | days
    return {variable: {"type": "literal", "value": value} for variable, value in values.items() if value}


@pytest.fixture
def wikidata_url(server):
    danish_bindings = [
        build_binding(1, "Karen Holm", "2019-06-05", groupLabel="Venstre", gender="http://w.example/Q6581072"),
        build_binding(1, "Karen Holm", partyLabel="Socialdemokratiet"),
        build_binding(2, "Jens Bak", "2015-06-18", "2019-06-05"),
        build_binding(2, "Jens Bak", "2019-06-05"),
        build_binding(2, "Jens Bak", end="2020-01-01", partyLabel="Venstre"),
        build_binding(2, "Jens Bak", "2020-01-02", partyLabel="Moderaterne"),
        build_binding(3, "Q3", "2019-06-05"),
        build_binding(4, "Ole Lund", "1920-04-26", "1924-04-11"),
        build_binding(5, "Eva Dam"),
    ]

    def run_query(request):
        is_danish = "wd:Q12311817" in request.query["query"]
        bindings = danish_bindings if is_danish else [build_binding(9, "Anna Visser", "2021-03-31", groupLabel="VVD")]
        return json.dumps({"head": {"vars": []}, "results": {"bindings": bindings}})

    server.routes["/sparql"] = run_query
    return f"{server.url}/sparql"


def test_wikidata_gives_a_weekly_roster_with_only_the_parties_that_are_certain(lake, server, wikidata_url):
    for _ in range(2):
        assert fetch_feed(lake, "wikidata", wikidata_url).problem is None
    assert server.pop_requested_paths() == ["/sparql"] * 2
    members = parse_file(File("reference", ".csv", list_fetched_files(lake)[0][2])).facts
    assert [(member.name, member.ref, member.gender, member.party, member.valid_to) for member in members] == [
        ("Jens Bak", "Q2", None, None, None),
        ("Jens Bak", "Q2", None, "Venstre", date(2019, 6, 5)),
        ("Karen Holm", "Q1", "female", "Venstre", None),
    ]


def test_wikidata_obeys_robots_txt_unless_the_settings_say_otherwise(lake, server, wikidata_url):
    server.routes["/robots.txt"] = "User-agent: *\nDisallow: /sparql"
    assert "obey_robots" in fetch_feed(lake, "wikidata", wikidata_url).problem
    assert server.pop_requested_paths() == []
    assert fetch_feed(lake, "wikidata", wikidata_url, obey_robots=False).problem is None


def test_a_fetched_roster_ranks_below_an_earlier_roster_of_the_user(tmp_path):
    files = {
        "reference/mine.csv": "name,party\nKaren Holm,Venstre\n",
        "reference/feeds/wikidata/DK.csv": "name,party\nKaren Holm,Moderaterne\n",
    }
    with open_warehouse(tmp_path, files) as harness:
        ((file_id,),) = harness.fetch_rows("select file_id from input.arrivals where path like '%wikidata%'")
        harness.warehouse.load_table(Fetch, [Fetch(file_id, "wikidata", "", datetime.now())])
        assert harness.fetch_rows("select arg_max(path, arrival_rank) from stage.arrival_order") == [
            ("reference/mine.csv",)
        ]
