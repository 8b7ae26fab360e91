"""`amrlit report`: from the folder of a sweep to a document, in each of its formats."""
