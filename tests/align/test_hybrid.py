import pytest

from amrlit.align.aligner import Example
from amrlit.align.hybrid import HybridAligner
from amrlit.graph.reader import read_corpus
from amrlit.metrics.links import read_gold, score_links

CASES = {
    "two identical words, as in Figure 3": (
        "Internet users attack the internet providers",
        """(a / attack-01
             :ARG1 (t / thing :ARG0-of (p / provide-01 :ARG1 (i / internet)))
             :ARG0 (u / user :mod (i2 / internet)))""",
        "attack-01=attack@2 thing=providers@5 provide-01=providers@5 internet=internet@4 "
        "user=users@1 internet=Internet@0",
    ),
    "a name takes its type along, and wiki stays out": (
        "She left New York",
        '(l / leave-11 :ARG0 (s / she) :ARG1 (c / city :wiki "NYC" '
        ':name (n / name :op1 "New" :op2 "York")))',
        'leave-11=left@1 she=She@0 city=New_York@2 "NYC"= name=New_York@2 "New"=New_York@2 '
        '"York"=New_York@2',
    ),
    "a demonym": (
        "Chinese tea",
        '(t / tea :source (c / country :name (n / name :op1 "China")))',
        'tea=tea@1 country=Chinese@0 name=Chinese@0 "China"=Chinese@0',
    ),
    "a date": (
        "It rained on May 5",
        "(r / rain-01 :time (d / date-entity :month 5 :day 5))",
        "rain-01=rained@1 date-entity=May_5@3 5=May_5@3 5=May_5@3",
    ),
    "a date whose fields lie apart": (
        "In 1990 it rained in June",
        "(r / rain-01 :time (d / date-entity :year 1990 :month 6))",
        "rain-01=rained@3 date-entity=June@5 1990=1990@1 6=June@5",
    ),
    "two times of one evening": (
        "Come at six in the evening and eat at eight o'clock",
        """(a / and
             :op1 (c / come-01 :time (d / date-entity :time "18:00" :dayperiod (e / evening)))
             :op2 (e2 / eat-01 :time (d2 / date-entity :time "20:00" :dayperiod e)))""",
        'and=and@6 come-01=Come@0 date-entity=six@2 "18:00"=six@2 evening=evening@5 '
        "eat-01=eat@7 date-entity=eight_o'clock@9 \"20:00\"=eight_o'clock@9",
    ),
    "a quantity goes with its unit": (
        "Wait six years",
        "(w / wait-01 :duration (t / temporal-quantity :quant 6 :unit (y / year)))",
        "wait-01=Wait@0 temporal-quantity=years@2 6=six@1 year=years@2",
    ),
    "negation by a word and by a prefix": (
        "Unhappy cats do not purr",
        "(p / purr-01 :ARG0 (c / cat :mod (h / happy :polarity -)) :polarity -)",
        "purr-01=purr@4 cat=cats@1 happy=Unhappy@0 -=Unhappy@0 -=not@3",
    ),
    "a trigger word": (
        "Birds can fly",
        "(p / possible-01 :ARG1 (f / fly-01 :ARG0 (b / bird)))",
        "possible-01=can@1 fly-01=fly@2 bird=Birds@0",
    ),
    "an order's subject is in its verb": (
        "Go !",
        "(g / go-02 :mode imperative :ARG0 (y / you))",
        "go-02=Go@0 imperative=Go@0 you=Go@0",
    ),
    "a pronoun takes its first mention": (
        "His dog bit him",
        "(b / bite-01 :ARG0 (d / dog :poss (h / he)) :ARG1 h)",
        "bite-01=bit@2 dog=dog@1 he=His@0",
    ),
    "a pronoun has no stem": (
        "Then they sang",
        "(s / sing-01 :ARG0 (t / they))",
        "sing-01=sang@2 they=they@1",
    ),
    "a frame with no word joins its place, not the pronoun": (
        "We were home",
        "(b / be-located-at-91 :ARG1 (w / we) :ARG2 (h / home))",
        "be-located-at-91=home@2 we=We@0 home=home@2",
    ),
}


@pytest.mark.parametrize(("text", "graph", "expected"), CASES.values(), ids=CASES)
def test_one_sentence(example, links, text, graph, expected):
    case = example(text, graph)
    assert links(case, *HybridAligner().align([case])) == expected


def test_without_fallback_a_concept_with_no_word_stays_unaligned(example, links):
    case = example("Nice !", "(d / day :mod (n / nice))")
    assert links(case, *HybridAligner(fallback=False).align([case])) == "day= nice=Nice@0"
    assert links(case, *HybridAligner().align([case])) == "day=Nice@0 nice=Nice@0"


def test_a_word_that_no_rule_matches_is_learned_from_the_background(example, links):
    background = [
        example(f"{animal} afraid", f"(f / fear-01 :ARG0 (a / {animal}))")
        for animal in ("cat", "dog", "fox")
    ] + [example(f"{animal} indeed", f"(a / {animal})") for animal in ("cat", "dog", "fox")]
    case = example("indeed owl afraid", "(f / fear-01 :ARG0 (o / owl))")
    [alignment] = HybridAligner().align([case], background)
    assert links(case, alignment) == "fear-01=afraid@2 owl=owl@1"


def test_link_f1_on_the_hand_alignments(data):
    examples = [Example.of(entry) for entry in read_corpus(data / "alignments/leamr-dev.amr.txt")]
    gold = read_gold(str(data / "alignments/leamr-dev.subgraph.json"), [x.entry for x in examples])
    words = [example.sentence.words for example in examples]
    assert score_links(HybridAligner().align(examples), words, gold).f1 >= 0.96
