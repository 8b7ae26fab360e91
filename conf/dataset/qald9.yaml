_target_: amrlit.corpus.qald9.Qald9
name: "qald9"
