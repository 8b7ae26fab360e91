# One Weights & Biases run a job, beside the CSV logs. It needs: pip install 'amrlit[wandb]'
_target_: amrlit.training.tracking.WandbLogger
online: false  # true sends the run to W&B; false only writes it into the run's folder
share_licensed: false  # true adds sample parses and the model even for a licensed dataset
project: amrlit
entity: null  # null is the account's own
group: null  # null is the name of the sweep's folder
