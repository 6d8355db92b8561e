"""Rebuild the weights of the Danish stance student.

python -m training.stance DATA_DIRECTORY

DATA_DIRECTORY holds the DaNewsroom articles in inbox/news/da, and the Folketing speeches of A-Lohse/FT-project, with
the columns party and text, as extra/folketing_immigration_speeches.parquet.
"""

import sys
import tomllib
from importlib.resources import files
from pathlib import Path

import numpy as np

from quote_lake.models.classifiers.base import flatten_state
from quote_lake.models.classifiers.student_model import get_student_path
from training.stance.corpora import load_labelled_passages, load_speech_passages
from training.stance.fitting import fit_student

TOPIC = "immigration"

if __name__ == "__main__":
    data_directory = Path(sys.argv[1])
    topic = tomllib.loads(files("quote_lake.facts").joinpath("topics.toml").read_text(encoding="utf-8"))[TOPIC]
    targets, language = list(topic["targets"]), topic["language"]
    student = fit_student(
        load_labelled_passages(data_directory), load_speech_passages(data_directory), targets, language
    )
    student |= {
        "topic": TOPIC,
        "targets": targets,
        "for_means": [topic["targets"][name]["for_means"] for name in targets],
    }
    np.savez_compressed(get_student_path(language), allow_pickle=False, **dict(flatten_state(student)))
