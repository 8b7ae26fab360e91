# @package _global_
defaults:
  - override /unk: "off"
