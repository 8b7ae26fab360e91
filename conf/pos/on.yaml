_target_: amrlit.training.settings.choose_tagger
tagger: auto  # nltk or textblob; auto is nltk, except on the starter corpus
