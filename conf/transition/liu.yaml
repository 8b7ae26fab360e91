name: liu
paper:  # the authors' sizes, which model=paper takes
  word: 0
  tag: 20
  character: 50
  item: 100
  label: 32
  action: 20
  hidden: 100
  layers: 2
  state: 100
  attention: false
  concept_classifier: true
