"""Ways to look into a network: fields, explanations, attributions and preferred inputs."""
