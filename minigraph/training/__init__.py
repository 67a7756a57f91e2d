"""From nodes to a trained network: layers, models, optimisers, sessions and their files."""
