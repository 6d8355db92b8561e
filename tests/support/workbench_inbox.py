"""A synthetic inbox for the workbench and redaction tests: articles, a label file and an unreleased dossier."""

from email.message import EmailMessage
from functools import cache
from io import BytesIO

import docx
import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from quote_lake.storage.lake import Lake
from tests.support.lakes import run_job

HTML_INJECTION = "<img src=x onerror=alert(1)>"
ADVICE = "Ik adviseer de kwikstaartbrug voorlopig niet te bouwen."
FACT = "De offerte van de aannemer is dinsdag binnengekomen."
JUDGEMENT = "Ik vind het ontwerp van de zwaluwtoren veel te duur."
CLOSING = "De commissie vergadert op donderdag in het stadhuis."
FORECAST = "Naar verwachting stijgen de kosten volgend jaar."
MESSAGE_BODY = (
    f"Beste Wiebrand,\n\n{JUDGEMENT} {CLOSING}\n\nBel mij op 06-12345678.\n\n"
    "Met vriendelijke groet,\nLiesje Kroonvogel\n"
)


def build_pdf(*pages, author="", covered_text=""):
    canvas = Canvas(output := BytesIO(), invariant=True)
    canvas.setAuthor(author)
    canvas.setTitle(author)
    for lines in pages:
        for row, line in enumerate(lines):
            canvas.drawString(70, 740 - 18 * row, line)
        if covered_text:
            canvas.drawString(70, 200, covered_text)
            canvas.rect(60, 190, 300, 30, fill=True)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def build_scan(lines):
    pypdfium2.PdfDocument(build_pdf(lines))[0].render(2.5).to_pil().save(output := BytesIO(), "PNG", dpi=(180, 180))
    return output.getvalue()


def build_email(sender, subject, date, body):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"], message["Date"] = (
        sender,
        "post@duinhoven.example",
        subject,
        date,
    )
    message.set_content(body)
    return bytes(message)


def build_docx(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(output := BytesIO())
    return output.getvalue()


PUBLIC_FILES = {
    "news/asyl.txt": f"""Strid om asylcentret i Nørre Vig

Regeringen vil stramme reglerne for asyl og indvandring, og det vækker debat i Folketinget.

- Vi skal have færre asylansøgere til Danmark, siger udlændingeordfører Birte Holmskov (V).

- Flygtninge skal have lov til at blive her {HTML_INJECTION} i landet, siger Aksel Tranberg (S) til Vestkystposten.

- Asylcentret er en gevinst for hele byen og dens skole, siger købmand Aksel Tranbjerg.
""",
    "news/havn.pdf": build_pdf(
        [
            "Havnen i Nørre Vig skal udvides",
            "",
            "Byrådet har i aftes vedtaget en plan for havnen, som skal stå færdig om tre år.",
            "",
            "- Fiskerne har ventet længe nok på en ny mole, siger Birte Holmskov (V).",
        ],
        covered_text="tildækket hemmelighed",
    ),
    "labels/stance.csv": """text,task,target,label,speaker,party,date,language
Grænsen skal lukkes for flere asylansøgere,stance,national_policy,for,Birte Holmskov,V,2018-01-10,da
Vi bør tage imod flere kvoteflygtninge,stance,national_policy,against,Birte Holmskov,V,2018-03-12,da
""",
}

DOSSIER_FILES = {
    "review/Kwikstaartbrug/1 memo.pdf": build_pdf(
        [
            "Memo over de nieuwe brug",
            "",
            f"{FACT}",
            f"{ADVICE}",
            "Het bestek ligt ter inzage bij de balie.",
            "",
            f"{FORECAST}",
            "",
            "De bezwaarmaker woont aan de Lisdoddestraat 14 en heet mevrouw Kroonvogel.",
        ],
        author="Geheime Schrijver",
    ),
    "review/Kwikstaartbrug/2.eml": build_email(
        "Liesje Kroonvogel <lk@duinhoven.example>",
        "Reactie Kroonvogel op het plan",
        "Mon, 4 Mar 2024 10:15 +0100",
        MESSAGE_BODY,
    ),
    "review/Kwikstaartbrug/3.eml": build_email(
        "post@duinhoven.example",
        "=SUM(1) doorgestuurd",
        "Tue, 5 Mar 2024 09:00 +0100",
        "Hieronder staat het bericht van gisteren.\n\nVan: Liesje Kroonvogel <lk@duinhoven.example>\n"
        "Verzonden: maandag 4 maart 2024 10:15\nAan: post@duinhoven.example\n"
        f"Onderwerp: Reactie Kroonvogel op het plan\n\n{MESSAGE_BODY}",
    ),
    "review/Kwikstaartbrug/4.docx": build_docx(
        "Notitie over de grondprijs", "De reigersteiger kost twee miljoen euro."
    ),
    "review/Kwikstaartbrug/10 scan.png": build_scan(
        ["Verslag van het overleg", "", "Aanwezig was Kroonvogel namens de buurt.", "", "Het wachtwoord is pimpelmees."]
    ),
    "review/Kwikstaartbrug/kapot.pdf": b"%PDF-1.7 roerdomp",
}


@cache
def build_template_lake(base_directory):
    """Build a lake without models from this inbox, once per `base_directory`. Copy it before modifying it.

    Its encoder points to an empty directory, so nothing can be downloaded.
    """
    lake = Lake.from_home(base_directory / "workbench_template_lake").create_directories()
    (empty_directory := base_directory / "workbench_no_model").mkdir(exist_ok=True)
    lake.settings_file.write_text(f"[run]\nworkers = 1\n[models]\nencoder = '{empty_directory}'\n")
    run_job(lake, PUBLIC_FILES | DOSSIER_FILES)
    return lake
