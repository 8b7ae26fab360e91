defaults:
  - _self_
  - dataset: starter
  - aligner: hybrid
  - transition: guo_lu
  - compact: "on"
  - unk: "on"
  - pos: "on"
  - vectors: auto
  - model: paper
  - trainer: default
  - logger: csv
  - ablation: null
  - experiment: null

seed: 1
adapt: null  # a model folder, or `shipped`: train on from it, with its own sizes and system
patience: 6  # evaluations without a better dev Smatch before training stops
test: true  # false leaves the test split unparsed, for tuning
threads: 1  # torch's, in each process
cache: outputs/cache  # alignments and actions; null for none

hydra:
  run:
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
  sweep:
    dir: outputs/sweep-${sweep_id:}
    subdir: ${job_name:${hydra.overrides.task}}
  job:
    name: train
  callbacks:
    sweep:
      _target_: amrlit.training.main.Sweep
  hydra_logging:
    handlers:
      console:
        stream: ext://sys.stderr
  job_logging:
    formatters:
      simple:
        format: "%(message)s"
    handlers:
      console:
        stream: ext://sys.stderr
    root:
      level: WARNING
    loggers:
      amrlit:
        level: INFO
  help:
    app_name: amrlit train
