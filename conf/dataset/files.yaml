_target_: amrlit.corpus.files.Files
name: "files"
# Each is a file, a folder, a glob or a list of those. With train alone, it is split 8:1:1.
train: null
dev: null
test: null
