# Any argument of Lightning's Trainer can be given as trainer.NAME=VALUE.
accelerator: auto
devices: 1
max_epochs: 24
num_sanity_val_steps: 0
log_every_n_steps: 1
enable_model_summary: false
