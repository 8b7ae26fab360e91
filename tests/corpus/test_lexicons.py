from amrlit.corpus.lexicons import derivations, frames


def test_frames_have_their_numbered_roles(public):
    roles = frames()
    assert roles["abate-01"] == {"ARG0", "ARG1"}
    assert roles["abound-01"] == {"ARG1", "ARG2"}
    assert roles["at-once-01"] == set()
    assert len(roles) == 8733


def test_derivations(public):
    links = derivations()
    assert links["abandonment"] == {"abandon"} and links["abandon"] == {"abandonment"}
    assert links["beekeeper"] == {"person", "keep", "bee"}
    assert links["jobless"] == {"have", "job"}
    assert "helicopter" not in links  # a DO-NOT-VERBALIZE line
