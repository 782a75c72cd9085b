"""Makes the mannequin and its clothes in examples/mannequin: python -m scripts.mannequin"""
