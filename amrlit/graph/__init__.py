"""AMR graphs and their alignments: read, write, check."""
