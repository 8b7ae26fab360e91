_target_: amrlit.corpus.ldc.Ldc
name: "2014"
root: null  # a folder that holds the release; null searches AMRLIT_DATA
