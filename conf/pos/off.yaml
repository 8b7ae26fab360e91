_target_: amrlit.training.settings.choose_tagger
tagger: null
