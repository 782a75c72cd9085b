"""Makes the mannequin and its clothes in examples/mannequin: make mannequin"""
