"""Small synthetic inbox files."""


def build_article_text(title, quote_text, speaker="Signe Havrekær"):
    return (
        f"{title}\n\nDer er strid om asyl i byrådet, og det er ikke første gang.\n\n- {quote_text}, siger {speaker}.\n"
    )


def build_label_csv(*rows):
    return "text,task,label,language\n" + "".join(f"{text},polarity,{label},da\n" for text, label in rows)


FIRST_RUN_FILES = {
    "news/export.txt": build_article_text("Broen åbner", "Vi åbner broen til sommer og ikke senere"),
    "labels/tone.csv": build_label_csv(("Det er godt", "positive"), ("Det er skidt", "negative")),
    "news/cut-off.pdf": b"%PDF-1.7\n1 0 obj\n<< /Type /Cat",
    "news/notes.xyz": "no reader knows this",
}
SECOND_RUN_FILES = {
    "news/deep/er/færge.txt": build_article_text(
        "Færgen sejler", "Færgen skal sejle hver eneste time", "Ulrik Porsehede"
    ),
    "news/a-copy.txt": FIRST_RUN_FILES["news/export.txt"],
}
