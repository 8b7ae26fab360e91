import pytest

from amrlit.align.given import GivenAligner, read_examples
from amrlit.align.isi import IsiAligner
from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Span, format_isi
from amrlit.graph.file_links import read_links
from amrlit.metrics.links import score_links


def test_a_role_learns_its_preposition(example):
    corpus = [
        example(
            f"{animal} sleep in {place}",
            f"(s / sleep-01 :ARG0 (a / {animal}) :location (p / {place}))",
        )
        for animal, place in (("cat", "bed"), ("fox", "den"), ("owl", "tree"))
    ] + [example("cat sleep", "(s / sleep-01 :ARG0 (c / cat))")]
    first = IsiAligner().align(corpus)[0]
    assert format_isi(corpus[0].graph, first) == "0-1.1 1-1 2-1.2.r 3-1.2"


def test_a_person_and_its_role_take_the_word_of_the_verb(example, links):
    case = example("The teacher", "(p / person :ARG0-of (t / teach-01))")
    [alignment] = IsiAligner().align([case])
    assert links(case, alignment) == "person=teacher@1 teach-01=teacher@1"
    assert alignment.roles == {0: Span(1, 2)}


def test_of_a_name_only_the_parts_are_aligned(example, links):
    case = example("New York", '(c / city :wiki - :name (n / name :op1 "New" :op2 "York"))')
    assert links(case, *IsiAligner().align([case])) == 'city= -= name= "New"=New@0 "York"=York@1'


def test_a_sentence_with_no_content_word_has_no_links(example):
    assert IsiAligner().align([example("The .", "(t / thing)")])[0].spans == (None,)


def test_a_stem_has_letters():
    with pytest.raises(AmrlitError, match="at least 1 letter"):
        IsiAligner(stem=0)


def test_agreement_with_the_released_alignments(data):
    examples = read_examples(GivenAligner(), str(data / "alignments/alignment-release-dev-bio.txt"))
    gold = {number: read_links(example.entry) for number, example in enumerate(examples)}
    words = [example.sentence.words for example in examples]
    assert score_links(IsiAligner().align(examples), words, gold).f1 >= 0.85
