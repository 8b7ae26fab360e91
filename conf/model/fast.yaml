# Word-piece vectors, a small BiLSTM, and a window on the stacks. It uses no tagger.
sizes:
  word: 32
  tag: 0
  affix: 32
  item: 160
  context_layers: 2
  label: 32
  action: 24
  window: 3
  state: 192
  dropout: 0.3
  token_dropout: 0.3
  word_dropout: 0.2
vectors:  # what vectors=auto means
  _target_: amrlit.text.vectors.hub_vectors
  name: sentence-transformers/all-MiniLM-L6-v2
  size: 200
copying: true
batch_size: 16
optimiser:
  learning_rate: 0.003
  weight_decay: 0.05
  clip: 1.0
  average_decay: 0.995
