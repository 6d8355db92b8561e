"""Articles with a role that the rules miss, corrections for it, and a tiny transformer to train a tagger from."""

import re

from quote_lake.schemas.inputs import Decision
from quote_lake.storage.decisions import DecisionLog
from tests.support.lakes import query_lake

UNKNOWN_ROLE = "klokkestøber"


def build_article(number):
    role = UNKNOWN_ROLE if number % 2 else "direktør"
    return f"- Vi har nu støbt klokke nummer {number} til kirken, siger {role} Bo Holm til Ritzau.\n\n- Den er tung."


def save_tiny_bert(directory):
    from transformers import BertConfig, BertModel, BertTokenizer

    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted({*re.findall(r"\w+|\S", build_article(0) + build_article(1))}),
    ]
    BertTokenizer({word: index for index, word in enumerate(words)}, do_lower_case=False).save_pretrained(directory)
    size = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(words), **size)).save_pretrained(directory)


def build_articles():
    return {f"news/{number}.txt": build_article(number) for number in range(60)}


def add_role_corrections(lake):
    rows = query_lake(
        lake,
        "select quote_id, instr(d.text, $1) - 1 as start from quotes q join documents d using (document_id) "
        "where start > 0 and speech_verb is not null order by quote_id limit 20",
        UNKNOWN_ROLE,
    )
    for quote_id, start in rows:
        offsets = {"char_start": start, "char_end": start + len(UNKNOWN_ROLE)}
        DecisionLog(lake).add_decisions(Decision("span", quote_id, UNKNOWN_ROLE, "ann", task="role", **offsets))
