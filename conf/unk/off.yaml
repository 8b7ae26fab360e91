# No replacement and no PRED(UNK): an unseen word can only be part of an entity.
rate: null
