# @package _global_
# Guo & Lu's Table 4: the full model and five ablations, over three seeds.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 1,2,3
      ablation: full,no_compact,jamr,no_compact_jamr,no_unk,no_pos
