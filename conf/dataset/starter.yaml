_target_: amrlit.corpus.packaged.Starter
name: "starter"
part: 400  # training graphs, for a first run of under three minutes; null takes all
