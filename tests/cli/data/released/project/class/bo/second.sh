echo half 0.6
