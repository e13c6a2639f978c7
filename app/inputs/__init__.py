"""From what people give (files, drawings) to what a first layer gets."""
