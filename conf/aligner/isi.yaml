_target_: amrlit.align.isi.IsiAligner
model1_iterations: 5
hmm_iterations: 5
stem: 4
threshold: 0.3
