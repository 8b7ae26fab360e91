# As in the paper, this lifts the constraints and keeps the compression.
acyclic: false
simple: false
non_terminal: false
reentrancy: false
