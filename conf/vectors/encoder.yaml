_target_: amrlit.model.contextual.hub_encoder
name: FacebookAI/roberta-base  # or a folder
layers: 9  # the upper ones are left out; null keeps all
