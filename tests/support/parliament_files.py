"""Build minimal sittings in Folketing XML and ParlaMint TEI."""

FOLKETING_TEMPLATE = """<Dokument{attributes}><MetaMeeting><ParliamentarySession>20201</ParliamentarySession>
<MeetingNumber>7</MeetingNumber><DateOfSitting>2021-03-04T10:00:00</DateOfSitting></MetaMeeting>
<DagsordenPunkt><MetaFTAgendaItem><ShortTitle>Spørgetid</ShortTitle></MetaFTAgendaItem><Aktivitet>
<DagsordenUnderpunkt><MetaFTAgendaSubItem><ShortTitle>Om broer</ShortTitle></MetaFTAgendaSubItem>{speeches}
</DagsordenUnderpunkt></Aktivitet></DagsordenPunkt></Dokument>"""


def render_folketing_speech(name, party, role, label, *lines, last_modified="2021-03-04T12:00:00"):
    first_name, last_name = name.split()
    text = "".join(f"<Linea><Char>{line}</Char></Linea>" for line in lines)
    return f"""<Tale><Taler><MetaSpeakerMP><OratorFirstName>{first_name}</OratorFirstName>
    <OratorLastName>{last_name}</OratorLastName><GroupNameShort>{party}</GroupNameShort><OratorRole>{role}</OratorRole>
    </MetaSpeakerMP><TalerTitel><Linea><Char>{label}</Char></Linea></TalerTitel></Taler><TaleSegment>
    <MetaSpeechSegment><LastModified>{last_modified}</LastModified></MetaSpeechSegment>
    <TekstGruppe><Exitus>{text}</Exitus></TekstGruppe></TaleSegment></Tale>"""


def render_parlamint_sitting(segment):
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="ParlaMint-NL_2020-05-06" xml:lang="nl"><teiHeader>
    <publicationStmt><date when="2024-01-01"/></publicationStmt>
    <setting><name type="country" key="NL"/><date when="2020-05-06"/></setting></teiHeader>
    <text><body><div><head>Bruggen</head><note type="speaker">De voorzitter</note>
    <u who="#WimBos" ana="#chair"><seg>Aan de orde is de brug.</seg><note>De bel gaat.</note></u>
    <u who="#EvaKok" ana="#regular"><seg>{segment}</seg></u></div></body></text></TEI>"""
