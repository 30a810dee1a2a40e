_, price = map(int, input().split())
coins = list(enumerate(map(int, input().split()), 1))
print(*max((i, j) for i, a in coins for j, b in coins if i != j and a + b == price))
