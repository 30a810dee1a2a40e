from math import comb

print(comb(int(input()), 2))
