from dataclasses import replace

import pytest

from amrlit.align import tamr
from amrlit.align.aligner import Example
from amrlit.align.linking import choose, complete
from amrlit.align.matching import Scene, find_matches
from amrlit.align.ranking import Judge
from amrlit.align.search import ambiguities, search
from amrlit.align.tamr import TamrAligner
from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Span
from amrlit.graph.reader import read_corpus
from amrlit.metrics.links import read_gold, score_links
from amrlit.transition.systems import System

LIU = System("liu")
SLIDES = (
    "North Korean froze its nuclear actions in exchange for two nuclear reactors",
    """(f / freeze-01
         :ARG0 (c / country :name (n / name :op1 "North" :op2 "Korea"))
         :ARG1 (a / act-02 :poss c :mod (n1 / nucleus))
         :ARG2-of (e / exchange-01
           :ARG3 (r / receive-01 :ARG0 c :ARG1 (r2 / reactor :quant 2 :mod (n2 / nucleus)))))""",
)
FIRST, SECOND, RECEIVE = 6, 11, 8  # nodes: the two `nucleus`, and `receive-01`


def aligner(system=LIU, **options):
    """An aligner that needs no download."""
    return TamrAligner(system, **{"similarity": False, "morphology": False} | options)


def moved(alignment, spans):
    return replace(alignment, spans=tuple(spans.get(n, s) for n, s in enumerate(alignment.spans)))


@pytest.fixture
def vectors(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text(
        "hard 1 0 0 0\ndifficult 0.8 0.6 0 0\nstone 0.5 0.87 0 0\nto 1 0 0 0\n"
        "holland 0 0 1 0\nnetherlands 0 0 0.9 0.4\n"
    )
    return str(path)


def test_of_the_slides_three_alignments_the_right_one_wins(example):
    case = example(*SLIDES)
    [found] = aligner().align([case])
    assert (found.spans[FIRST], found.spans[SECOND]) == (Span(4, 5), Span(10, 11))

    judge = Judge(LIU, case.graph, case.sentence)
    slides = moved(found, {RECEIVE: Span(8, 9)})  # they link `receive-01` to "for"
    right = judge(slides)
    exchanged = judge(moved(slides, {FIRST: Span(10, 11), SECOND: Span(4, 5)}))
    dropped = judge(moved(slides, {FIRST: None}))
    assert right.smatch == exchanged.smatch == 1
    assert exchanged.actions > right.actions
    assert dropped.smatch == pytest.approx(2 * 21 / (21 + 23))
    assert right.rank < exchanged.rank < dropped.rank


@pytest.mark.parametrize("system", ["guo_lu", "liu"])
def test_either_oracle_repairs_the_exchanged_alignment(example, system):
    case = example(*SLIDES)
    scene, judge = (
        Scene(case.graph, case.sentence),
        Judge(System(system), case.graph, case.sentence),
    )
    matches = find_matches(scene)
    right = choose(scene, matches)
    exchanged = right | {FIRST: right[SECOND], SECOND: right[FIRST]}

    def rank(choice):
        return judge(complete(scene, choice, matches, fallback=True)).rank

    best = search(scene, exchanged, matches, rank, 10)
    assert (best[FIRST].span, best[SECOND].span) == (Span(4, 5), Span(10, 11))


def many_ambiguities(example, words):
    """Each word comes twice, with no other node's word beside it. Its node has the first."""
    ops = " ".join(f":op{n} (v{n} / {word})" for n, word in enumerate(words, 1))
    case = example(" of the ".join(words * 2), f"(x / list {ops})")
    scene = Scene(case.graph, case.sentence)
    matches = find_matches(scene)
    return scene, choose(scene, matches), matches


def test_a_million_candidates_take_one_evaluation_for_each_independent_ambiguity(example):
    words = [letter * 3 for letter in "bcdfghjklmnpqrstvwxz"]
    scene, start, matches = many_ambiguities(example, words)
    assert len(ambiguities(matches)) == 20

    def later_is_better(choice):
        return -sum(match.span.start for match in choice.values()), 0

    best = search(scene, start, matches, later_is_better, 21)
    assert [best[node].span.start for node in range(1, 21)] == list(range(60, 120, 3))


@pytest.mark.parametrize("bound", [1, 2, 7, 30])
def test_the_search_keeps_to_its_bound_and_the_start_wins_ties(example, bound):
    scene, start, matches = many_ambiguities(example, ["cat"] * 6 + ["dog"] * 6)
    tried = []
    best = search(scene, start, matches, lambda choice: tried.append(choice) or (0, 0), bound)
    assert len(tried) == (bound if bound > 1 else 0)
    assert best == start


def test_no_rank_buys_a_weaker_match_or_a_word_far_from_the_neighbours(example):
    case = example("big dog barks at a bigger , very big one", "(d / dog :mod (b / big))")
    scene = Scene(case.graph, case.sentence)
    matches = find_matches(scene)
    assert sorted(match.span.start for match in matches[1]) == [0, 5, 8]
    start = choose(scene, matches)
    assert search(scene, start, matches, lambda choice: (-choice[1].span.start, 0), 30) == start


def test_ranking_takes_the_mention_that_needs_fewer_actions(example, links):
    case = example(
        "Nobody knows Tom , and Tom knows nobody",
        """(a / and :op1 (k / know-02 :ARG0 (n / nobody) :ARG1 (t / tom))
                    :op2 (k2 / know-02 :ARG0 t :ARG1 n))""",
    )
    [ranked], [greedy] = aligner().align([case]), aligner(ranking=False).align([case])
    assert "nobody=Nobody@0" in links(case, ranked)
    assert "nobody=nobody@7" in links(case, greedy)
    judge = Judge(LIU, case.graph, case.sentence)
    assert (judge(ranked), judge(greedy)) == ((1, 29), (1, 30))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"similarity": True}, "hard-02=difficult@2"),
        ({"similarity": True, "threshold": 0.9}, "hard-02="),
        ({}, "hard-02="),
    ],
)
def test_vectors_match_a_similar_content_word(example, links, vectors, options, expected):
    case = example("to stone difficult", "(h / hard-02)")
    assert links(case, *aligner(hybrid=False, vectors=vectors, **options).align([case])) == expected


def test_vectors_match_a_name_and_never_displace_the_word_itself(example, links, vectors):
    case = example(
        "Holland is difficult , hard",
        '(h / hard-02 :ARG1 (c / country :name (n / name :op1 "Netherlands")))',
    )
    assert links(case, *aligner(hybrid=False, similarity=True, vectors=vectors).align([case])) == (
        'hard-02=hard@4 country=Holland@0 name=Holland@0 "Netherlands"=Holland@0'
    )


def test_morphology_matches_a_derived_word(example, links, monkeypatch):
    monkeypatch.setattr(tamr, "derivations", lambda: {"proud": {"pride"}})
    case = example("so proud", "(p / pride-01)")
    assert links(case, *aligner(hybrid=False, morphology=True).align([case])) == "pride-01=proud@1"
    assert links(case, *aligner(hybrid=False).align([case])) == "pride-01="


def test_the_hybrid_aligner_adds_what_it_learned(example, links):
    corpus = [
        example(f"{animal} afraid", f"(f / fear-01 :ARG0 (a / {animal}))")
        for animal in ("cat", "dog", "fox")
    ]
    assert links(corpus[0], aligner().align(corpus)[0]) == "fear-01=afraid@1 cat=cat@0"
    assert links(corpus[0], aligner(hybrid=False).align(corpus)[0]) == "fear-01=cat@0 cat=cat@0"


def test_missing_vectors_name_their_switch(tmp_path):
    with pytest.raises(AmrlitError, match=r"absent\.txt.*aligner\.similarity=false"):
        aligner(similarity=True, vectors=str(tmp_path / "absent.txt")).align([])


def test_missing_word_lists_name_their_switch(monkeypatch):
    def missing():
        raise AmrlitError("Run `amrlit data download`.")

    monkeypatch.setattr(tamr, "derivations", missing)
    with pytest.raises(AmrlitError, match=r"amrlit data download.*aligner\.morphology=false"):
        aligner(morphology=True).align([])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ranking": "off"}, "true or false, not 'off'"),
        ({"threshold": 55}, "from 0 to 1"),
        ({"max_evaluations": 0}, "at least 1"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(AmrlitError, match=message):
        aligner(**options)


def test_link_f1_on_the_hand_alignments(data, monkeypatch):
    if len(list(data.glob("lexicons/*verbalization*"))) < 2:
        pytest.skip("the AMR project's word lists are absent")
    monkeypatch.setenv("AMRLIT_DATA", str(data))
    examples = [Example.of(entry) for entry in read_corpus(data / "alignments/leamr-dev.amr.txt")]
    gold = read_gold(str(data / "alignments/leamr-dev.subgraph.json"), [x.entry for x in examples])
    words = [example.sentence.words for example in examples]
    assert score_links(aligner(morphology=True).align(examples), words, gold).f1 >= 0.96
