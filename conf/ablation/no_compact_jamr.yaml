# @package _global_
defaults:
  - override /compact: "off"
  - override /aligner: jamr
