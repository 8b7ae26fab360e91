# @package _global_
# Word-piece vectors, a small BiLSTM, and a window on the stacks. It uses no tagger.
defaults:
  - override /transition: liu

model:
  sizes:
    word: 32
    tag: 0
    affix: 32
    item: 128
    context_layers: 2
    label: 32
    action: 24
    window: 2
    state: 128
    dropout: 0.2
    token_dropout: 0.2
    word_dropout: 0.2
  vectors:  # what vectors=auto means
    _target_: amrlit.text.vectors.hub_vectors
    name: sentence-transformers/all-MiniLM-L6-v2
    size: 160
  copying: true
  exploration: 0.8  # the share of sentences on which it follows its own actions
  batch_size: 16
  optimiser:
    learning_rate: 0.002
    weight_decay: 0.05
    clip: 1.0
    average_decay: 0.995
