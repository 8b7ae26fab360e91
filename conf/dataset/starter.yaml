_target_: amrlit.corpus.packaged.Starter
name: "starter"
