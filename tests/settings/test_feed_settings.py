"""The validation of [[feeds]]. Nothing is fetched."""

import pytest

from quote_lake.core.errors import LakeError
from quote_lake.settings.schema import Settings


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('kind = "rss"', "feeds.0: .*url is required"),
        ('kind = "sitemap"\nurl = "file:///sitemap.xml"', "must start with https://"),
        ('kind = "folketing"\nurl = "https://news.example"', "must start with ftp://"),
        ('kind = "diet"\ndelay = 1', "delay must be at least 3"),
        ('kind = "wikidata"', "requires contact"),
        ('kind = "diet"\nobey_robots = false', "only allowed if kind is wikidata"),
        ('kind = "diet"\ncontact = "a\\nb"', "feeds.0.contact"),
        ('kind = "diet"\n[[feeds]]\nkind = "diet"', "two feeds have the name diet"),
    ],
)
def test_an_invalid_feed_is_named(lake, entry, message):
    lake.settings_file.write_text(f"[[feeds]]\n{entry}\n")
    with pytest.raises(LakeError, match=message):
        Settings.from_lake(lake)
