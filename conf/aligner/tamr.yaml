_target_: amrlit.align.tamr.TamrAligner
similarity: true
vectors: sentence-transformers/all-MiniLM-L6-v2 # or a model's folder, or a GloVe or word2vec file
threshold: 0.55
morphology: true
hybrid: true
ranking: true
max_evaluations: 32
fallback: true
