"""Training examples, and the training of adapters. Importing this package does not import torch."""
