_target_: amrlit.text.vectors.file_vectors
path: ???  # GloVe or word2vec; a .bin file is binary
max_words: 200000
