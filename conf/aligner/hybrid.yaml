_target_: amrlit.align.hybrid.HybridAligner
model1_iterations: 5
hmm_iterations: 5
threshold: 0.3
fallback: true
