_target_: amrlit.training.settings.no_vectors
