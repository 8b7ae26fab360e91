"""The parser: vocabulary, decoding, ensembles, load and save."""
