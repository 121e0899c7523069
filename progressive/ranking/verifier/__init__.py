"""LEVER's verifier: a small text classifier. Only `network` and `training` import torch."""
