"""Matern kernels on a line, and their sums, in O(n).

Such a process and its derivatives form a Markov chain (Hartikainen and Sarkka 2010), so a Kalman
filter is exact. It runs on thousands of stretches of the data side by side, in factored form.
"""
