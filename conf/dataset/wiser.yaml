_target_: amrlit.corpus.wiser.Wiser
name: "wiser"
