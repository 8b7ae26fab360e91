_target_: amrlit.corpus.bio.Bio
name: "bio"
