rate: 0.2  # how often a word that was seen once counts as unknown
