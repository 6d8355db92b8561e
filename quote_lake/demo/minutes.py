"""Generate DB-Search pages of council minutes, each with debates on several bills."""

from collections.abc import Iterator
from random import Random

from quote_lake.demo.phrases import JAPANESE

CHAIR_LABEL = f"◯議長（{JAPANESE['chair']}君）"
PAGE_TEMPLATE = """<!DOCTYPE html><meta charset="utf-8"><title>{council} 会議録</title>
<span class="command__docname">平成{year}年第１回定例会</span><span class="command__date">平成{year}年３月20日</span>
<ul>{turns}</ul>"""
TURN_TEMPLATE = '<li class="voice-block" data-voice-title="{0}"><p class="voice__text">{0}<br>　{1}</p></li>\n'


def generate_minutes_files(random: Random) -> dict[str, bytes]:
    """Return one page per council and year, keyed by its path in the inbox."""
    pages = {}
    for council in JAPANESE["councils"]:
        for year in (29, 30):
            turns = "".join(TURN_TEMPLATE.format(*turn) for turn in _generate_turns(random))
            pages[f"minutes/{council}/H{year}.html"] = PAGE_TEMPLATE.format(
                council=council, year=year, turns=turns
            ).encode()
    return pages


def _generate_turns(random: Random) -> Iterator[tuple[str, str]]:
    yield CHAIR_LABEL, "ただいまから本日の会議を開きます。"
    for number, title in enumerate(JAPANESE["bills"], 1):
        bill = f"議案第{number}号"
        yield CHAIR_LABEL, f"日程第{number}、{bill}、{title}を議題といたします。<br>　これより討論に入ります。"
        for side, (seat, member) in zip(
            ("反対", "賛成"), random.sample(list(enumerate(JAPANESE["members"], 1)), 2), strict=True
        ):
            reasons = "".join(random.sample(JAPANESE["reasons"][side], 3))
            yield (
                f"◯{seat}番（{member}君）",
                f"{bill}、{title}について、{side}の立場から討論いたします。{reasons}以上で討論を終わります。",
            )
        yield (
            CHAIR_LABEL,
            f"これで討論を終わります。これより{bill}を採決いたします。<br>　〔賛成者起立〕<br>　起立多数であります。",
        )
    yield CHAIR_LABEL, "本日はこれにて散会いたします。"
