_target_: amrlit.corpus.little_prince.LittlePrince
name: "little_prince"
