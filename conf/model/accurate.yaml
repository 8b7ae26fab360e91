# @package _global_
# A frozen hub encoder under the network of `fast`, made wider.
defaults:
  - override /transition: liu

model:
  sizes:
    word: 32
    tag: 0
    affix: 32
    item: 256
    context_layers: 1
    label: 32
    action: 24
    window: 2
    state: 300
    dropout: 0.25
    token_dropout: 0.3
    word_dropout: 0.2
  vectors:  # what vectors=auto means
    _target_: amrlit.model.contextual.hub_encoder
    name: FacebookAI/roberta-base
    layers: 9
  copying: true
  exploration: 0.8  # the share of sentences on which it follows its own actions
  batch_size: 16
  optimiser:
    learning_rate: 0.002
    weight_decay: 0.05
    clip: 1.0
    average_decay: 0.995
