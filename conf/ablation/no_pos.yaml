# @package _global_
defaults:
  - override /pos: "off"
