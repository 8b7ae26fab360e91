"""Sentences, tokens, lemmas, POS tags, numbers, dates and word vectors."""
