_target_: amrlit.text.vectors.hub_vectors
name: sentence-transformers/all-MiniLM-L6-v2  # or a folder
size: 100  # principal components; null keeps all
