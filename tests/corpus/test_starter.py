import re

import pytest

from amrlit.corpus.check import check
from amrlit.corpus.datasets import named
from amrlit.corpus.lexicons import frames


@pytest.fixture(scope="module")
def entries():
    splits = named("starter").load()
    return splits.train + splits.dev + splits.test


def test_it_has_at_least_300_sentences_and_none_twice(entries):
    sentences = {tuple(re.findall(r"\w+", entry.text.lower())) for entry in entries}
    ids = {entry.id for entry in entries} - {None}
    assert len(sentences) == len(ids) == len(entries) >= 300


def test_every_graph_is_well_formed_and_keeps_to_amrs_roles(entries):
    assert check(entry.block for entry in entries) == []


def test_every_frame_and_argument_is_propbanks(entries, public):
    assert check((entry.block for entry in entries), frames()) == []


@pytest.mark.parametrize("label", ["name", "date-entity", "-", "amr-unknown", "and"])
def test_it_has_names_dates_negation_questions_and_coordination(entries, label):
    assert sum(any(node.label == label for node in e.graph.nodes) for e in entries) >= 15


def test_it_has_quantities_and_reentrancies(entries):
    assert sum(any(edge.role == "unit" for edge in e.graph.edges) for e in entries) >= 15
    assert sum(any(edge.mention for edge in e.graph.edges) for e in entries) >= 15
