# @package _global_
# The full model: the row that the others are compared with.
