# The network of the paper that the transition system comes from.
defaults:
  - paper@sizes: ${transition}

batch_size: 16  # sentences
optimiser:
  learning_rate: 0.002
  weight_decay: 0.01
  clip: 1.0
  average_decay: 0.995
