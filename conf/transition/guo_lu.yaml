name: guo_lu
paper:  # the authors' sizes, which model=paper takes
  word: 32
  tag: 12
  character: 0
  item: 100
  label: 100
  action: 100
  hidden: 200
  layers: 2
  state: 200
  attention: true
  concept_classifier: false
