# The network of the paper that the transition system comes from.
sizes:
  word: ${transition.paper.word}
  tag: ${transition.paper.tag}
  character: ${transition.paper.character}
  item: ${transition.paper.item}
  label: ${transition.paper.label}
  action: ${transition.paper.action}
  hidden: ${transition.paper.hidden}
  layers: ${transition.paper.layers}
  state: ${transition.paper.state}
  attention: ${transition.paper.attention}
  concept_classifier: ${transition.paper.concept_classifier}
  dropout: 0.3
  token_dropout: 0.3
vectors:  # what vectors=auto means
  _target_: amrlit.text.vectors.hub_vectors
  name: sentence-transformers/all-MiniLM-L6-v2
  size: 100
  skip_on: starter
copying: false
exploration: 0.0
batch_size: 16  # sentences
optimiser:
  learning_rate: 0.003
  weight_decay: 0.1
  clip: 1.0
  average_decay: 0.995
