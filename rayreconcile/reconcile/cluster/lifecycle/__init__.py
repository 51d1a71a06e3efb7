"""Which pods come and go? `survey` reads the pods, and `scaling` decides."""
