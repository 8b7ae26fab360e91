# The same as hub, except on the starter corpus, where it is none.
_target_: amrlit.training.settings.default_vectors
