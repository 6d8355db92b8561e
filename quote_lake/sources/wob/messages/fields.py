"""Parsing of the From and Sent fields of a message header."""

import re
from contextlib import suppress
from datetime import date

from quote_lake.sources.wob.patterns import compile_term_pattern, get_dossier_terms, normalize_words
from quote_lake.text.dates import find_first_date

DOMAIN_PATTERN = re.compile(r"@ ?([a-z][a-z\d-]{1,40}(?:\.[a-z\d-]{2,30}){0,3})(?:\.([a-z]{2,12})| (nl|com|eu|org))\b")
INITIALS_OR_NAME_PATTERN = re.compile(r"(?:[^\W\d]\.){1,4}|[^\W\d][^\W\dA-Z][^\W\d]*(?:[-'][^\W\d]+)*")
NAME_WORD_COUNT_RANGE = range(2, 5)
NUMERIC_DATE_PATTERN = re.compile(r"(?<!\d)(\d\d?)([-/. ])(\d\d?)[-/. ]((?:19|20)\d\d)(?!\d)")


def parse_sender_domain(sender: str) -> str | None:
    """Return the domain of the address in `sender`, which redaction usually leaves visible."""
    match = DOMAIN_PATTERN.search(sender.lower())
    return f"{match[1]}.{match[2] or match[3]}" if match else None


def parse_sender_name(sender: str) -> str | None:
    """Return the name in `sender` if it is a complete personal name, else None.

    A message sent on behalf of someone else also gives None, because either person may be the author.
    """
    if compile_term_pattern("mail.deputies").search(sender):
        return None
    name = re.split(r"[<\[]", re.sub(r"\([^()]*\)", " ", sender))[0].strip(" \"'")
    surname, _, given_names = name.partition(",")
    words = f"{given_names} {surname}".split()
    # In "Vlinder Ada <a.vlinder@...>" only the address shows that the surname comes first.
    mailbox = normalize_words(re.split(r"[<\[:]", sender.partition("@")[0])[-1]).split()
    if len(words) == 2 and mailbox == [words[1][0].lower(), words[0].lower()]:
        words.reverse()
    name_words = [word for word in words if word.lower() not in get_dossier_terms("name_particles")]
    is_name = all(word[0].isupper() and INITIALS_OR_NAME_PATTERN.fullmatch(word) for word in name_words)
    is_mailbox = not set(normalize_words(name).split()).isdisjoint(get_dossier_terms("mailboxes"))
    return " ".join(words) if len(name_words) in NAME_WORD_COUNT_RANGE and is_name and not is_mailbox else None


def parse_sent_date(sent: str) -> date | None:
    return find_first_date(sent) or _parse_numeric_date(sent)


def parse_sent_minute(sent: str) -> str | None:
    """Return the minute of the time in `sent`, which does not depend on the time zone of the printed copy."""
    match = re.search(r"\d:(\d\d)", sent)
    return match[1] if match else None


def _parse_numeric_date(sent: str) -> date | None:
    """Parse a day-first or month-first numeric date in `sent`; return None if the order is ambiguous.

    The order is resolved by a weekday, by dashes or dots (day first) or by AM or PM (month first).
    """
    if not (match := NUMERIC_DATE_PATTERN.search(sent)):
        return None
    first, second, year = int(match[1]), int(match[3]), int(match[4])
    candidates = []
    for month_and_day in ((second, first), (first, second)):
        with suppress(ValueError):
            candidates.append(date(year, *month_and_day))
    if (weekday := normalize_words(sent)[:2]) in get_dossier_terms("weekdays"):
        candidates = [day for day in candidates if day.weekday() == get_dossier_terms("weekdays").index(weekday) % 7]
    if len(set(candidates)) > 1 and match[2] not in "-.":
        return candidates[-1] if re.search(r"\b[AP]M\b", sent) else None
    return candidates[0] if candidates else None
