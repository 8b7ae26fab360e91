_target_: amrlit.corpus.files.Files
name: "files"
# Each is a file, a folder, a glob or a list of those.
train: null
dev: null
test: null
