"""The network: token encoder, stack LSTMs, composition and scoring."""
