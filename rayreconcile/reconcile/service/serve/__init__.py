"""Which Serve config does each cluster run?"""
