# @package _global_
defaults:
  - override /compact: "off"
