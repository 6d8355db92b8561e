"""An in-memory database that runs the analysis SQL on rows that a test inserts, without files or models."""

from itertools import count

from quote_lake.warehouse import catalog

INPUT_RELATIONS = (
    *("files", "documents", "articles", "quotes", "speakers", "parties", "seats", "memberships", "labels"),
    *("topics", "targets", "quote_topics", "predictions", "stance_predictions", "bills", "sitting_bills"),
    *("dossiers", "dossier_documents", "inventory", "redactions", "input.settings", "model.tone_centres"),
    *("sittings", "gender_seats", "party_successors", "input.executive_offices", "model.predictions"),
)
DEFAULT_QUOTE_COLUMNS = {
    "source": "news",
    "country": "DK",
    "language": "da",
    "is_off_topic": False,
    "is_chair": False,
    "text": "Ord.",
}


class AnalysisDatabase:
    def __init__(self, db, schemas):
        self.db, self.quote_ids, self.built_relations = db, (f"q{number}" for number in count()), set()
        db.execute("create schema stage; create schema input; create schema model; create schema checks")
        for name, columns in schemas.items():
            column_definitions = ", ".join(f'"{column}" {column_type}' for column, column_type in columns.items())
            db.execute(f"create table {name} ({column_definitions})")

    def insert_row(self, table, **row):
        names, placeholders = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
        self.db.execute(f"insert into {table} ({names}) values ({placeholders})", list(row.values()))
        self.built_relations.clear()

    def insert_quotes(self, quote_count=1, speaker=None, **columns):
        ids = [next(self.quote_ids) for _ in range(quote_count)]
        for quote_id in ids:
            self.insert_row(
                "quotes",
                **DEFAULT_QUOTE_COLUMNS
                | {"quote_id": quote_id, "speaker_id": speaker, "speaker_name": speaker}
                | columns,
            )
        return ids

    def insert_stances(self, quote_count, label, origin="human", target="tax", is_validated=True, **columns):
        """Insert quotes with a stance label, or a text-only prediction if `origin` is "model". Return their ids."""
        ids = self.insert_quotes(quote_count, **columns)
        for quote_id in ids:
            if origin == "model":
                prediction = {"text_only_label": label, "text_only_probability": 0.6, "is_validated": is_validated}
                self.insert_row("stance_predictions", quote_id=quote_id, target=target, label="neutral", **prediction)
            else:
                self.insert_label(quote_id, label, origin, target)
        return ids

    def insert_topic_quotes(self, quote_count, found_by="quote", **columns):
        """Insert quotes that the search string of the topic `money` found. Return their ids."""
        ids = self.insert_quotes(quote_count, **columns)
        for quote_id in ids:
            self.insert_row("quote_topics", quote_id=quote_id, topic="money", found_by=found_by)
        return ids

    def insert_label(self, quote_id, label, origin="human", target="tax", task="stance", is_audit=False):
        self.insert_row(
            "labels", quote_id=quote_id, task=task, target=target, label=label, origin=origin, is_audit=is_audit
        )

    def fetch_rows(self, sql):
        for name in catalog.find_query_inputs(sql):
            self.build_relation(name)
        return self.db.sql(sql).fetchall()

    def build_relation(self, name):
        if name not in INPUT_RELATIONS and name not in self.built_relations:
            relation = catalog.load_relations()[name]
            for input_name in relation.inputs:
                self.build_relation(input_name)
            self.db.execute(relation.build_create_statement())
            self.built_relations.add(name)
