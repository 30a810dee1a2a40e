# Wrong: may spend one coin twice.
_, price = map(int, input().split())
coins = list(enumerate(map(int, input().split()), 1))
print(*min((i, j) for i, a in coins for j, b in coins if a + b == price))
