"""Render one sitting in each vendor's layout. A turn is (label, text), and a renderer returns (suffix, content)."""

import json
from html import escape

ASSEMBLY, TITLE, DAY = "霧島野市議会", "令和６年第２回定例会（第４号）", "令和６年６月２１日"
CHAIR = "議長（峰岸冬彦君）"


def _convert_newlines_to_html(text):
    return escape(text).replace("\n", "<br>\n　")


def _format_heading(assembly, day):
    return f"{assembly}　{TITLE}\n{day}（金曜日）"


def render_dbsearch_blocks(turns, assembly=ASSEMBLY, day=DAY):
    sidebar = "".join(f"<li><button>{number}:◯{label}</button></li>" for number, (label, _) in enumerate(turns, 1))
    items = "".join(
        f'<li class="voice-block" data-voice-title="◯{label}"><div class="voice__detail">\n{number}:\n</div>'
        f'<p class="voice__text">◯{label}<br>\n　{_convert_newlines_to_html(text)}</p></li>'
        for number, (label, text) in enumerate(turns, 1)
    )
    head = f'<span class="command__docname">{TITLE}　本文</span> <span class="command__date">{day}</span>'
    return ".html", f"<title>閲覧 | {assembly}会議録</title>{head}<ul>{sidebar}</ul><ul>{items}</ul><p>終わりです。</p>"


def render_dbsearch_frame(turns, assembly=ASSEMBLY, day=DAY):
    items = "".join(
        f'<div class="page-text__voice"><p class="page-text__text"><span class="page-text__number">{number}</span>\n'
        f"   ◯{label}　{_convert_newlines_to_html(text)}</p></div>"
        for number, (label, text) in enumerate(turns, 1)
    )
    return ".html", f"<title>{assembly}会議録</title><h2>{TITLE}</h2><p>{day}</p>{items}"


def render_dbsearch_titles(turns, assembly=ASSEMBLY, day=DAY):
    items = "".join(
        f'<li><div class="voice__header"><span class="voice__title">{label}</span></div><div class="voice__textwrap">'
        f'<p class="js-textwrap-container"><span>{number}: </span>{_convert_newlines_to_html(text)}</p></div></li>'
        for number, (label, text) in enumerate(turns, 1)
    )
    head = f'<h2 class="view__title">{TITLE}</h2><p class="view__date">開催日: <time>{day}</time></p>'
    return ".html", f"<title>{assembly}会議録</title>{head}<ul>{items}</ul>"


def render_voices(turns, assembly=ASSEMBLY, day=DAY):
    items = "".join(
        f'<A NAME="HUID{number}"></A>◆{label}　{_convert_newlines_to_html(text)}<BR><P>\n'
        for number, (label, text) in enumerate(turns, 1)
    )
    head = '<HTML><META CONTENT="text/html; charset=Shift_JIS"><BODY><A NAME="HUID0"></A>'
    return ".html", f"{head}{_convert_newlines_to_html(_format_heading(assembly, day))}<P>{items}"


def render_discussnet(turns, assembly=ASSEMBLY, day=DAY):
    minutes = [
        {
            "title": "（名簿）",
            "minute_type_code": 2,
            "body": f"<pre>{_format_heading(assembly, day)}\n○議長　峰岸冬彦</pre>",
        }
    ]
    minutes += [
        {"title": label, "minute_type_code": 4 if label == CHAIR else 5, "body": f"<pre>○{label}　{escape(text)}</pre>"}
        for label, text in turns
    ]
    return ".json", json.dumps({"tenant_minutes": minutes})


def render_kensakusystem(turns, assembly=ASSEMBLY, day=DAY):
    items = "".join(f"○{label}　" + text.replace("\n", "\n　") + "\n" for label, text in turns)
    return ".txt", f"開催日：{day}\n会議名：{TITLE}\n○議事日程\n　　{assembly}会議録\n　〇　第　４　日\n{items}"


def render_wrapped_text(turns, assembly=ASSEMBLY, day=DAY):
    lines = render_kensakusystem(turns, assembly, day)[1].split("\n")
    return ".txt", "\n".join(line[start : start + 36] for line in lines for start in range(0, len(line), 36))


def render_custom_site(turns, assembly=ASSEMBLY, day=DAY):
    items = "".join(
        f"<dl><dt><b>【{label}】</b></dt><dd>{_convert_newlines_to_html(text)}</dd></dl>" for label, text in turns
    )
    footer = '<div id="footer">お問い合わせは事務局までお願いします。</div>'
    return (
        ".html",
        f"<nav>○トップ</nav><h1>{_convert_newlines_to_html(_format_heading(assembly, day))}</h1>{items}{footer}",
    )


def render_unmarked_text(turns, assembly=ASSEMBLY, day=DAY):
    return ".txt", _format_heading(assembly, day) + "\n" + "".join(f"{label}：{text}\n" for label, text in turns)


LAYOUT_RENDERERS = [
    render_dbsearch_blocks,
    render_dbsearch_frame,
    render_dbsearch_titles,
    render_voices,
    render_discussnet,
    render_kensakusystem,
    render_wrapped_text,
    render_custom_site,
    render_unmarked_text,
]
