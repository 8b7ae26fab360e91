_target_: amrlit.corpus.free.Free
name: "free"
