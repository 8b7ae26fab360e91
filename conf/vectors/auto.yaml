# What the model asks for, in model.vectors.
_target_: amrlit.training.settings.default_vectors
