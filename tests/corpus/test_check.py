import pytest

from amrlit.corpus.check import Fault, check
from amrlit.corpus.datasets import corpus_blocks
from amrlit.corpus.lexicons import frames
from amrlit.graph.blocks import cut_blocks

FRAMES = {"want-01": {"ARG0", "ARG1"}}


def findings(text, frames=FRAMES):
    return [(found.fault, found.message) for found in check(cut_blocks(text, "a.amr"), frames)]


@pytest.mark.parametrize(
    ("second_line", "fault", "cause"),
    [
        (":agent (g / girl)", Fault.UNKNOWN_ROLE, ":agent is not an AMR role"),
        (":ARG1 (g / goo-01)", Fault.UNKNOWN_FRAME, "goo-01 is not a PropBank frame"),
        (":ARG2 (g / girl)", Fault.UNKNOWN_ARGUMENT, "want-01 has no ARG2. Use ARG0, ARG1"),
        (":ARG3-of (w2 / want-01)", Fault.UNKNOWN_ARGUMENT, "want-01 has no ARG3"),
        (":ARG1 (g / go :ARG0 b)", Fault.UNKNOWN_ARGUMENT, "go has an ARG0 but is no frame"),
        (":ARG1 (b / ball)", Fault.DOUBLED_VARIABLE, "the variable b is defined twice"),
        (":ARG1 b2", Fault.UNDEFINED_VARIABLE, "no node has the variable b2"),
        (":ARG0 b", Fault.DUPLICATE_TRIPLE, "'w :ARG0 b' repeats a triple"),
        (":ARG1 (g / girl :ARG1-of w)", Fault.DUPLICATE_TRIPLE, "'g :ARG1-of w' repeats"),
        (":mod (g / good :domain w)", Fault.DUPLICATE_TRIPLE, "'g :domain w' repeats"),
        (":polarity - :polarity -", Fault.DUPLICATE_TRIPLE, "'w :polarity -' repeats"),
        (":ARG1 (g girl)", Fault.UNREADABLE, "not PENMAN notation"),
    ],
)
def test_each_fault_is_found_at_its_line(second_line, fault, cause):
    text = f'# ::snt A wish\n(w / want-01 :ARG0 (b / boy :value ":x (b / :y")\n  {second_line})'
    [(found, message)] = findings(text)
    assert found is fault
    assert message.startswith(f"a.amr:3: {cause}")


def test_what_amr_allows_is_no_fault():
    text = """# ::snt A wish
        (w / want-01 :mode imperative :prep-beneath (t / tree :consist-of (w2 / wood))
           :ARG1 (z / zoom-00 :ARG0 t :compared-to t :op12 1 :op13 1 :mod "b2")
           :time (m / metastasize-101 :ARG1 t))

        # ::snt
        (a / amr-empty)"""
    assert findings(text) == []


def test_without_the_list_frames_are_not_checked():
    assert findings("# ::snt Goo\n(g / goo-01 :ARG7 (b / boy))", frames=None) == []


def test_the_check_goes_on_past_a_damaged_graph():
    text = "# ::id 0\n(a / a\n\n# ::id 1\n(b / b)\n\n# ::id 1\n# ::snt C\n(c / c)"
    assert [(fault, message.split(": ")[0]) for fault, message in findings(text)] == [
        (Fault.UNREADABLE, "a.amr:2"),
        (Fault.NO_SENTENCE, "a.amr:5"),
        (Fault.REPEATED_ID, "a.amr:9"),
    ]


def test_little_prince_is_clean_and_qald9_is_not(public):
    assert check(corpus_blocks("little_prince"), frames()) == []
    messages = [finding.message for finding in check(corpus_blocks("qald9:test"), frames())]
    assert any("test.txt:810: have-degree-01 is not a PropBank frame" in text for text in messages)
