"""amrlit parses English into Abstract Meaning Representation."""
