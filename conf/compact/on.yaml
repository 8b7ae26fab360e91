acyclic: true
simple: true
non_terminal: true
reentrancy: true
