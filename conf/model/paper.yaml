# The network of the paper that the transition system comes from.
defaults:
  - paper@sizes: ${transition}

vectors:  # what vectors=auto means
  _target_: amrlit.text.vectors.hub_vectors
  name: sentence-transformers/all-MiniLM-L6-v2
  size: 100
  skip_on: starter
copying: false
batch_size: 16  # sentences
optimiser:
  learning_rate: 0.003
  weight_decay: 0.1
  clip: 1.0
  average_decay: 0.995
