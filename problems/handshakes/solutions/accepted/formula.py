import math

print(math.comb(int(input()), 2))
