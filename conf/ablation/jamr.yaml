# @package _global_
defaults:
  - override /aligner: jamr
